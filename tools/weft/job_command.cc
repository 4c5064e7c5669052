#include "tools/weft/job_command.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"

namespace weft {
namespace {

struct JobFlags {
  std::string function;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  uint32_t wave = 0;
  double tolerance = Job::kDefaultTolerance;
  std::vector<std::string> contents;      // NAME=VALUES
  std::vector<std::string> expectations;  // likewise
};

llvm::Expected<JobFlags> TakeJobFlags(Arguments& arguments) {
  JobFlags flags = {.function = arguments.TakeValue("--function").value_or(""),
                    .contents = arguments.TakeValues("--set"),
                    .expectations = arguments.TakeValues("--expect")};
  if (const auto values = arguments.TakeValue("--expects"))
    flags.expectations.push_back("return=" + *values);
  for (const std::string& pair : llvm::concat<std::string>(flags.contents, flags.expectations)) {
    if (!llvm::is_contained(pair, '='))
      return llvm::createStringError("expected NAME=VALUES, not '" + pair + "'");
  }
  if (llvm::Error error = TakeNumber(arguments, "--wave", flags.wave)) return error;
  if (llvm::Error error = TakeNumber(arguments, "--tolerance", flags.tolerance)) return error;

  const std::string groups = arguments.TakeValue("--groups").value_or("1");
  llvm::SmallVector<llvm::StringRef, 3> counts;
  llvm::StringRef(groups).split(counts, ',');
  for (const auto [axis, count] : llvm::enumerate(counts)) {
    if (axis >= flags.groups.size() || !llvm::to_integer(count, flags.groups[axis], 10) ||
        flags.groups[axis] == 0) {
      return llvm::createStringError("--groups takes one to three positive numbers, not '" +
                                     groups + "'");
    }
  }
  return flags;
}

// SPIR-V runs as it is. Source is compiled with its lines, which reports then show.
ExitStatus Build(Unit& unit, const CommandLine& command_line) {
  if (unit.HasErrors()) return ExitStatus::kBadInput;
  if (unit.form == Form::kSpirv) unit.binary = spirv::Encode(unit.spirv);
  if (unit.form == Form::kSpirv || unit.form == Form::kBinary) return ExitStatus::kDone;
  unit.options.debug.line = true;
  const driver::Compilation compilation = driver::RunPipeline(unit, command_line);
  const ExitStatus status = compilation.status;
  if (llvm::Error error = driver::WriteWithReport({}, compilation, command_line)) {
    unit.Error(Location{}, llvm::toString(std::move(error)));
    return std::max(status, ExitStatus::kBadInput);
  }
  if (status != ExitStatus::kDone || unit.form == Form::kBinary) return status;
  unit.Error(Location{}, "the pipeline made no SPIR-V binary to run");
  return ExitStatus::kBadInput;
}

llvm::Expected<Job> Prepare(const Unit& unit, const JobFlags& flags) {
  llvm::Expected<Job> job = Job::Create(unit.binary, flags.function);
  if (!job) return job;
  job->groups = flags.groups;
  job->wave = flags.wave;
  for (const llvm::StringRef pair : flags.contents) {
    const auto [name, values] = pair.split('=');
    if (llvm::Error error = job->Set(name, values)) return error;
  }
  return job;
}

llvm::Error Judge(Job& job, const JobFlags& flags) {
  if (flags.expectations.empty()) return WriteFile("-", job.Results());
  llvm::Error errors = llvm::Error::success();
  for (const llvm::StringRef pair : flags.expectations) {
    const auto [name, values] = pair.split('=');
    errors = llvm::joinErrors(std::move(errors), job.Expect(name, values, flags.tolerance));
  }
  return errors;
}

}  // namespace

ExitStatus RunJobCommand(llvm::StringRef command, Arguments& arguments,
                         llvm::function_ref<void(Job&, Unit&)> run) {
  llvm::Expected<JobFlags> flags = TakeJobFlags(arguments);
  if (!flags) return Fail(ExitStatus::kBadUsage, flags.takeError());
  llvm::Expected<CommandLine> command_line = arguments.AsCompilation(command);
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());

  Unit unit = LoadUnit(command_line->inputs.front(), command_line->options);
  const ExitStatus status = Build(unit, *command_line);
  if (status != ExitStatus::kDone) {
    PrintDiagnostics(unit, command_line->diagnostics);
    return status;
  }
  llvm::Expected<Job> job = Prepare(unit, *flags);
  if (job) run(*job, unit);
  llvm::outs().flush();
  PrintDiagnostics(unit, command_line->diagnostics);
  if (!job) return Fail(ExitStatus::kBadInput, job.takeError());
  if (unit.HasErrors()) return ExitStatus::kBadInput;
  if (llvm::Error error = Judge(*job, *flags)) return Fail(ExitStatus::kBadInput, std::move(error));
  return ExitStatus::kDone;
}

}  // namespace weft
