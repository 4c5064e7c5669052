#include "tools/weft/job_command.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/scalars.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"
#include "tools/weft/png_files.h"

namespace weft {
namespace {

using llvm::StringRef;
using Run = llvm::function_ref<void(Job&, Unit&, llvm::raw_ostream&)>;

// The flags that HLSL needs to run as the job asks, to go before the user's and after them.
std::pair<std::vector<std::string>, std::vector<std::string>> ImpliedFlags(const Options& options,
                                                                           const JobFlags& flags) {
  std::vector<std::string> defaults, overrides;
  if (flags.shows_variables) defaults = {"-O0", "-fspv-debug=steps"};
  const bool is_shader = options.stage && options.stage != Stage::kLibrary;
  const bool is_entry = flags.function.empty() || flags.function == options.entry ||
                        flags.function == options.entry_point_name;
  if (!options.triple.empty() || (is_entry && is_shader) ||
      (flags.function.empty() && options.stage))
    return {defaults, overrides};

  const std::string function = flags.function.empty() ? options.entry : flags.function;
  const std::string model =
      options.stage ? "6_" + std::to_string(std::max(options.shader_model_minor, 3U)) : "6_8";
  if (options.stage != Stage::kLibrary && !options.environment)
    defaults.emplace_back("-fspv-target-env=vulkan1.3");
  if (flags.pixels) return {defaults, {"-T", "ps_" + model, "-E", function}};
  // The debug information has the names of its parameters.
  overrides = {"--export", function, "-fspv-debug=vulkan"};
  if (options.stage != Stage::kLibrary) overrides.insert(overrides.end(), {"-T", "lib_" + model});
  return {defaults, overrides};
}

Unit Load(const Arguments& arguments, const CommandLine& command_line, const JobFlags& flags) {
  Unit unit = LoadUnit(command_line.inputs.front(), command_line.options);
  if (unit.HasErrors() || unit.form != Form::kSource) return unit;
  if (unit.language != Language::kHlsl) {
    unit.options.debug.rich |= flags.shows_variables;
    return unit;
  }
  if (!unit.last_pass.empty() || unit.options.arguments != command_line.options.arguments)
    return unit;
  auto [words, overrides] = ImpliedFlags(unit.options, flags);
  if (words.empty() && overrides.empty()) return unit;
  llvm::append_range(words, arguments.rest());
  llvm::append_range(words, overrides);
  llvm::Expected<CommandLine> implied = ParseCommandLine(Words{.arguments = std::move(words)});
  if (implied)
    return CreateUnit(unit.files.front().path, unit.files.front().text, implied->options);
  unit.Error(Location{}, llvm::toString(implied.takeError()));
  return unit;
}

// Source is compiled with its lines, which reports then show.
ExitStatus Finish(Unit& unit, const CommandLine& command_line) {
  unit.options.debug.line = true;
  unit.options.debug.undefined = unit.options.stage == Stage::kPixel;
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

bool IsPng(StringRef values) { return values.ends_with_insensitive(".png"); }

llvm::Error Check(Job& job, const JobFlags& flags) {
  llvm::Error errors = llvm::Error::success();
  for (const StringRef pair : flags.expectations) {
    const auto [name, values] = pair.split('=');
    llvm::Expected<Picture> picture = IsPng(values) ? ReadPng(values) : Picture();
    errors = llvm::joinErrors(std::move(errors),
                              !picture        ? picture.takeError()
                              : IsPng(values) ? job.ExpectPicture(name, *picture, flags.tolerance)
                                              : job.Expect(name, values, flags.tolerance));
  }
  return errors;
}

// "waves of 4, 8 or 16"
std::string NameWaves(llvm::ArrayRef<uint32_t> waves) {
  std::string text = "waves of ";
  for (const auto [i, wave] : llvm::enumerate(waves))
    text += (i == 0 ? "" : i + 1 == waves.size() ? " or " : ", ") + std::to_string(wave);
  return text;
}

// For each resource, the first value that some of the runs disagree about.
void CompareWaves(llvm::ArrayRef<Job> jobs, double tolerance, Unit& unit) {
  for (const auto [index, resource] : llvm::enumerate(jobs.front().resources)) {
    if (!resource.variable.writable) continue;
    std::optional<spirv::Place> first;
    for (const Job& job : jobs.drop_front()) {
      const auto place = FirstDifference(resource, job.resources[index], tolerance);
      if (place && (!first || place->offset < first->offset)) first = place;
    }
    if (!first) continue;
    llvm::MapVector<uint64_t, std::vector<uint32_t>, std::map<uint64_t, unsigned>>
        waves;  // by value
    for (const Job& job : jobs) waves[job.resources[index].Read(*first)].push_back(job.wave);
    std::vector<std::string> parts;
    for (const auto& [bits, sizes] : waves)
      parts.push_back(spirv::FormatScalar(bits, *first->type) + " in " + NameWaves(sizes));
    unit.Error(Location{}, resource.NameAt(first->offset) + " depends on the wave size: it is " +
                               llvm::join(parts, "; "));
  }
}

// What several runs report at one place is shown once, with their wave sizes.
llvm::Error RunAtEachWave(Runnable& runnable, const JobFlags& flags, Run run) {
  struct Report {
    std::vector<Diagnostic> diagnostics;  // with the notes
    std::vector<uint32_t> waves;
  };
  std::vector<Report> reports;
  std::vector<Job> jobs;
  for (const uint32_t wave : flags.waves) {
    llvm::Expected<Job> job = PrepareJob(runnable, flags, wave);
    if (!job) return job.takeError();
    Unit found;
    found.options = runnable.unit.options;
    std::string text;
    llvm::raw_string_ostream out(text);
    run(*job, found, out);
    if (!text.empty()) llvm::outs() << "in " << NameWaves(wave) << ":\n" << text;
    if (!found.HasErrors()) {
      if (llvm::Error error = Check(*job, flags))
        found.Error(Location{}, llvm::toString(std::move(error)));
      jobs.push_back(std::move(*job));
    }

    Report* report = nullptr;
    for (const Diagnostic& it : found.diagnostics) {
      if (it.severity != Severity::kNote) {
        const auto same = llvm::find_if(reports, [&](const Report& other) {
          const Diagnostic& first = other.diagnostics.front();
          const Location &a = first.location, &b = it.location;
          return other.waves.back() != wave && a.file == b.file && a.line == b.line &&
                 a.column == b.column && (a.line != 0 || first.message == it.message);
        });
        report = same != reports.end() ? &*same : &reports.emplace_back();
        report->waves.push_back(wave);
      }
      if (report && report->waves.size() == 1) report->diagnostics.push_back(it);
    }
  }
  for (Report& report : reports) {
    report.diagnostics.front().message.insert(0, "in " + NameWaves(report.waves) + ", ");
    llvm::append_range(runnable.unit.diagnostics, report.diagnostics);
  }
  if (jobs.empty() || !flags.expectations.empty()) return llvm::Error::success();
  CompareWaves(jobs, flags.tolerance, runnable.unit);
  if (!runnable.unit.HasErrors()) llvm::outs() << jobs.front().Results();
  return llvm::Error::success();
}

}  // namespace

// A module runs as it is, but a saved unit may have passes ahead of it.
Runnable BuildRunnable(const Arguments& arguments, const CommandLine& command_line,
                       const JobFlags& flags) {
  Runnable runnable = {.unit = Load(arguments, command_line, flags)};
  Unit& unit = runnable.unit;
  if (unit.HasErrors()) {
    runnable.status = ExitStatus::kBadInput;
  } else if (unit.form == Form::kSpirv && unit.language == Language::kSpirv) {
    unit.binary = spirv::Encode(unit.spirv);
  } else if (unit.form != Form::kBinary) {
    runnable.has_added_lines = !unit.options.debug.line;
    runnable.status = Finish(unit, command_line);
  }
  return runnable;
}

llvm::Expected<Job> PrepareJob(const Runnable& runnable, const JobFlags& flags, uint32_t wave) {
  llvm::Expected<Job> job = Job::Create(runnable.unit.binary, flags.function);
  if (!job) return job;
  job->has_added_lines = runnable.has_added_lines;
  job->groups = flags.groups;
  job->wave = wave;
  if (flags.pixels) {
    if (llvm::Error error = job->Cover(*flags.pixels)) return error;
  }
  for (const StringRef pair : flags.contents) {
    const auto [name, values] = pair.split('=');
    llvm::Expected<Picture> picture = IsPng(values) ? ReadPng(values) : Picture();
    if (!picture) return picture.takeError();
    if (llvm::Error error =
            IsPng(values) ? job->SetPicture(name, *picture) : job->Set(name, values))
      return error;
  }
  return job;
}

llvm::Error JudgeJob(Job& job, const JobFlags& flags, llvm::raw_ostream& out) {
  std::vector<const Resource*> saved;
  std::vector<OutputFile> files;
  for (const StringRef pair : flags.pictures) {
    const auto [name, path] = pair.split('=');
    llvm::Expected<Picture> picture = job.GetPicture(name);
    if (!picture) return picture.takeError();
    files.push_back({.path = path.str()});
    if (llvm::Error error = EncodePng(*picture).moveInto(files.back().contents)) return error;
    saved.push_back(llvm::cantFail(job.Result(name)));
  }
  driver::InputFiles inputs;
  for (const StringRef pair : llvm::concat<const std::string>(flags.contents, flags.expectations)) {
    if (IsPng(pair)) inputs.Add(pair.split('=').second.str());
  }
  if (llvm::Error error = driver::WriteOutputs(files, inputs)) return error;
  if (flags.expectations.empty()) out << job.Results(saved);
  return Check(job, flags);
}

void AddFindings(llvm::Expected<std::vector<sim::Finding>> findings, Unit& unit) {
  if (!findings) {
    unit.Error(Location{}, llvm::toString(findings.takeError()));
    return;
  }
  for (const sim::Finding& finding : *findings) {
    // Shaders that count on the lanes of a wave running in step have races, and work.
    if (finding.kind != sim::Finding::Kind::kDataRace) {
      unit.Error(finding.location, finding.message);
    } else if (!unit.Warning(finding.location, "data-race", finding.message)) {
      continue;
    }
    if (finding.origin.line != 0) unit.Note(finding.origin, finding.note);
  }
}

ExitStatus RunJobCommand(StringRef command, Arguments& arguments, const JobFlags& flags, Run run) {
  llvm::Expected<CommandLine> command_line = arguments.AsCompilation(command);
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  Runnable runnable = BuildRunnable(arguments, *command_line, flags);
  const auto finish = [&](llvm::Error error) {
    llvm::outs().flush();
    PrintDiagnostics(runnable.unit, command_line->diagnostics);
    if (error) return Fail(ExitStatus::kBadInput, std::move(error));
    return std::max(runnable.status,
                    runnable.unit.HasErrors() ? ExitStatus::kBadInput : ExitStatus::kDone);
  };
  if (runnable.status != ExitStatus::kDone) return finish(llvm::Error::success());
  if (flags.waves.size() > 1) return finish(RunAtEachWave(runnable, flags, run));

  llvm::Expected<Job> job = PrepareJob(runnable, flags, flags.waves.front());
  if (!job) return finish(job.takeError());
  run(*job, runnable.unit, llvm::outs());
  if (const ExitStatus status = finish(llvm::Error::success()); status != ExitStatus::kDone)
    return status;
  std::string results;
  llvm::raw_string_ostream out(results);
  llvm::Error error = JudgeJob(*job, flags, out);
  error = llvm::joinErrors(WriteFile("-", results), std::move(error));
  return error ? Fail(ExitStatus::kBadInput, std::move(error)) : ExitStatus::kDone;
}

}  // namespace weft
