#include "tools/weft/compile.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/StringSet.h"
#include "lua/host/compile.h"
#include "passes/parse_hlsl/lex/sources.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"

namespace weft {
namespace {

// Adds what every outcome has.
Compilation Finish(Compilation result, const Unit& unit, const CommandLine& command_line) {
  result.diagnostics =
      RenderDiagnostics(unit.diagnostics, unit.files, StyleOfDiagnostics(command_line));

  llvm::StringSet<> seen;
  const auto add = [&](const std::string& path) {
    // Standard input and built-in headers have names like <stdin>.
    const bool is_file = !path.empty() && path != "-" && !path.starts_with('<');
    if (is_file && seen.insert(path).second) result.dependencies.push_back(path);
  };
  for (const SourceFile& file : unit.files) {
    if (!file.path.starts_with("<weft>")) add(file.path);  // the headers inside weft are no files
  }
  add(command_line.run.pipeline);
  return result;
}

}  // namespace

DiagnosticStyle StyleOfDiagnostics(const CommandLine& command_line) {
  DiagnosticStyle style = command_line.diagnostics;
  if (!style.color)
    style.color = command_line.outputs.diagnostics.empty() && StandardErrorWantsColor();
  return style;
}

Compilation PreprocessUnit(Unit& unit, const CommandLine& command_line) {
  std::optional<std::string> text;
  if (!unit.HasErrors()) {
    if (unit.language == Language::kHlsl && unit.form == Form::kSource) {
      text = hlsl::Sources(unit).PreprocessedText();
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
  if (NeedsOnlyPreprocessor(command_line.outputs)) return PreprocessUnit(unit, command_line);

  Compilation result = {.status = Compile(unit, command_line.run)};
  if (result.status == ExitStatus::kDone && !command_line.run.syntax_only) {
    if (OutputIsText(unit, command_line.run)) {
      result.text = SaveUnit(unit);
    } else {
      result.binary = std::move(unit.binary);
    }
  }
  return Finish(std::move(result), unit, command_line);
}

}  // namespace weft
