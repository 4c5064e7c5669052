#include "tools/driver/compile.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BuryPointer.h"
#include "lua/host/compile.h"
#include "passes/parse_hlsl/lex/sources.h"
#include "pipeline/debug/report.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/system/crashes.h"

namespace weft::driver {
namespace {

// Adds what every outcome has.
Compilation Finish(Compilation result, const Unit& unit, const CommandLine& command_line,
                   llvm::ArrayRef<std::string> scripts = {}) {
  result.diagnostics = unit.diagnostics;
  result.messages = RenderMessages(unit.diagnostics, unit.files, StyleOfDiagnostics(command_line));

  llvm::StringSet<> seen;
  const auto add = [&](const std::string& path) {
    // Standard input and built-in headers have names like <stdin>.
    const bool is_file = !path.empty() && path != "-" && !path.starts_with('<');
    if (is_file && seen.insert(path).second) result.dependencies.push_back(path);
  };
  for (const SourceFile& file : unit.files) add(file.path);
  add(command_line.run.pipeline);
  llvm::for_each(scripts, add);
  return result;
}

template <std::string (hlsl::Sources::*kGetText)()>
Compilation PreprocessUnit(Unit& unit, const CommandLine& command_line) {
  std::optional<std::string> text;
  if (!unit.HasErrors()) {
    if (unit.language == Language::kHlsl && unit.form == Form::kSource) {
      text = (hlsl::Sources(unit).*kGetText)();
    } else {
      unit.Error(Location{.file = command_line.inputs.front()}, "only HLSL can be preprocessed");
    }
  }
  const bool done = text && !unit.HasErrors();
  return Finish({.status = done ? ExitStatus::kDone : ExitStatus::kBadInput,
                 .text = std::move(text).value_or("")},
                unit, command_line);
}

Compilation CompileUnit(Unit& unit, const CommandLine& command_line) {
  Compilation result = RunPipeline(unit, command_line);
  if (result.status != ExitStatus::kDone || command_line.run.syntax_only) return result;
  if (OutputIsText(unit, command_line.run)) {
    result.text = SaveUnit(unit);
  } else {
    result.binary = std::move(unit.binary);
  }
  return result;
}

using Work = Compilation (*)(Unit&, const CommandLine&);

Compilation LoadAndDo(Work work, const CommandLine& command_line, Host& host) {
  const std::string& path = command_line.inputs.front();
  const auto create = host.source_is_hlsl ? CreateHlslUnit : CreateUnit;
  auto unit = std::make_unique<Unit>(
      host.source ? create(path, std::move(*host.source), command_line.options)
                  : LoadUnit(path, command_line.options));
  unit->read_file = std::move(host.read_file);
  unit->memo = host.memo;
  for (const std::string& reason : command_line.ignored) {
    unit->Warning(Location(), "unused-command-line-argument", reason);
  }
  Compilation result = work(*unit, command_line);
  if (command_line.run.owns_process) llvm::BuryPointer(std::move(unit));
  return result;
}

// The runner catches a pass's crash, and knows more about it. This catches any other.
Compilation Do(Work work, const CommandLine& command_line, Host& host) {
  if (!command_line.run.catch_faults) return LoadAndDo(work, command_line, host);
  Compilation result;
  const std::optional<std::string> crash =
      system::CatchCrash([&] { result = LoadAndDo(work, command_line, host); });
  if (!crash) return result;
  Unit unit;
  unit.Error({.file = command_line.inputs.front()}, "weft crashed outside its passes: " + *crash);
  return Finish({.status = ExitStatus::kFault}, unit, command_line);
}

}  // namespace

Compilation Compile(const CommandLine& command_line, Host host) {
  return Do(NeedsOnlyPreprocessor(command_line.outputs)
                ? PreprocessUnit<&hlsl::Sources::PreprocessedText>
                : CompileUnit,
            command_line, host);
}

Compilation DigestTokens(const CommandLine& command_line, Host host) {
  return Do(PreprocessUnit<&hlsl::Sources::Digest>, command_line, host);
}

Compilation RunPipeline(Unit& unit, const CommandLine& command_line, Observers observers) {
  ScriptTrace trace;
  RunOptions run = command_line.run;
  run.script_trace = &trace;
  // The page is an output like the others, so it is not for the runner to write.
  const bool wants_report = !std::exchange(run.report, "").empty() && !unit.HasErrors();
  if (wants_report) Report::Prepare(unit);
  Report report;
  llvm::SmallVector<RunObserver*> all(observers);
  if (wants_report) all.push_back(&report);
  Compilation result = {.status = weft::Compile(unit, run, all)};
  if (wants_report && result.status != ExitStatus::kBadUsage) result.report = report.Html(unit);
  result.is_repeatable = !trace.reached_outside;
  return Finish(std::move(result), unit, command_line, trace.files);
}

Compilation Failure(ExitStatus status, std::string reason, const DiagnosticStyle& style) {
  const Diagnostic error = {.message = std::move(reason)};
  return {.status = status, .diagnostics = {error}, .messages = RenderMessages(error, {}, style)};
}

DiagnosticStyle StyleOfDiagnostics(const CommandLine& command_line) {
  DiagnosticStyle style = command_line.diagnostics;
  if (!style.color) {
    style.color = command_line.outputs.diagnostics.empty() && StandardErrorWantsColor();
  }
  return style;
}

std::string Message(const CommandLine& command_line, Severity severity, std::string text) {
  const Diagnostic diagnostic = {.severity = severity, .message = std::move(text)};
  return RenderMessages(diagnostic, {}, StyleOfDiagnostics(command_line)).front();
}

}  // namespace weft::driver
