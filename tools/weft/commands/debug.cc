// `weft debug`: the simulator behind the Debug Adapter Protocol.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/run/render_diagnostics.h"
#include "tools/debugger/adapter.h"
#include "tools/weft/command.h"
#include "tools/weft/job_command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft debug [FLAGS] [FILE]

Lets an editor debug a shader in the simulator, by the Debug Adapter Protocol on standard input and
output. Lanes are threads, and steps go backwards too. The flags are those of `weft sim`, but for
--watch and --trace. The launch request adds to them with these fields:

  program       the file
  args          more flags, as a list
  cwd           the folder to run in
  stopOnEntry   true to stop at the first line

Example, for Neovim's nvim-dap:
  dap.adapters.weft = { type = "executable", command = "weft", args = { "debug" } }
  dap.configurations.hlsl = { { name = "weft", type = "weft", request = "launch",
    program = "${file}", args = { "-T", "cs_6_0", "--set", "In=1..4" } } }
)";

std::string TakeDiagnostics(Unit& unit) {
  return RenderDiagnostics(std::exchange(unit.diagnostics, {}), unit.files, {.color = false});
}

llvm::Expected<dap::Program> Launch(const std::vector<std::string>& given, llvm::raw_ostream& log) {
  llvm::Expected<Words> words = ExpandResponseFiles(given);
  if (!words) return words.takeError();
  Arguments arguments(std::move(*words));
  llvm::Expected<sim::Settings> settings = TakeSimulatorFlags(arguments);
  if (!settings) return settings.takeError();
  llvm::Expected<JobFlags> flags = TakeJobFlags(arguments);
  if (!flags) return flags.takeError();
  if (flags->waves.size() > 1) return llvm::createStringError("a session has one wave size");
  flags->shows_variables = true;
  llvm::Expected<CommandLine> command_line = arguments.AsCompilation("debug");
  if (!command_line) return command_line.takeError();
  if (command_line->inputs.front() == "-")
    return llvm::createStringError("standard input is the editor's; name a file");
  command_line->run.log = command_line->run.script_output = &log;

  auto runnable = std::make_shared<Runnable>(BuildRunnable(arguments, *command_line, *flags));
  const std::string diagnostics = TakeDiagnostics(runnable->unit);
  if (runnable->status != ExitStatus::kDone) return llvm::createStringError(diagnostics);
  log << diagnostics;
  llvm::Expected<Job> job = PrepareJob(*runnable, *flags, flags->waves.front());
  if (!job) return job.takeError();
  return dap::Program{.job = std::move(*job),
                      .settings = std::move(*settings),
                      .judge = [runnable, flags = std::move(*flags)](
                                   Job& job, llvm::Expected<std::vector<sim::Finding>> findings,
                                   llvm::raw_ostream& out) {
                        AddFindings(std::move(findings), runnable->unit);
                        if (!runnable->unit.HasErrors()) {
                          if (llvm::Error error = JudgeJob(job, flags, out))
                            runnable->unit.Error(Location{}, llvm::toString(std::move(error)));
                        }
                        const bool has_passed = !runnable->unit.HasErrors();
                        out << TakeDiagnostics(runnable->unit);
                        return has_passed;
                      }};
}

ExitStatus Run(Arguments& arguments) {
  llvm::Error error = dap::Serve([&](std::vector<std::string> words, llvm::raw_ostream& log) {
    words.insert(words.begin(), arguments.rest().begin(), arguments.rest().end());
    return Launch(words, log);
  });
  return error ? Fail(ExitStatus::kBadInput, std::move(error)) : ExitStatus::kDone;
}

}  // namespace

const Command& Debug() {
  static constexpr Command kCommand = {.name = "debug",
                                       .summary = "Step through a shader from an editor",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
