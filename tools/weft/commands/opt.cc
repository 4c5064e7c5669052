// `weft opt`: parses a file, runs just the passes named, and prints the unit.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"
#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft opt [-p PASS,PASS...] [-o OUTPUT] [FLAGS] FILE

Parses FILE, runs just these passes, and prints the unit as text. FILE is HLSL, LLVM IR, SPIR-V or
a saved unit; "-" is standard input. The flags of a compilation apply too.

  -p PASSES   NAME, NAME(OPTION=VALUE,...), repeat(PASSES) until nothing changes, the name of one of
              LLVM's passes, or llvm(PIPELINE). With --pipeline, also its Lua passes.
  -o OUTPUT   write there; a binary if the name ends in .spv

Example:
  weft opt -p convergence-tokens,branch-cleanup,structurize --print-changed loops.ll
)";

ExitStatus Run(Arguments& arguments) {
  const std::string passes = llvm::join(arguments.TakeValues("-p"), ",");
  std::string output = arguments.TakeValue("-o").value_or("");
  llvm::Expected<CommandLine> command_line = arguments.AsCompilation("opt");
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  if (output.empty()) output = command_line->outputs.binary;
  command_line->run.passes = passes;

  Unit unit = LoadUnit(command_line->inputs.front(), command_line->options);
  const driver::Compilation compilation = driver::RunPipeline(unit, *command_line);
  PrintDiagnostics(unit, command_line->diagnostics);

  std::vector<OutputFile> files;
  if (compilation.status == ExitStatus::kDone) {
    const bool as_binary = output.ends_with(".spv");
    if (as_binary && unit.form != Form::kBinary) {
      return Fail(ExitStatus::kBadUsage, "there is no binary for '" + output + "' before `emit`");
    }
    // These passes are no stock pipeline's, so the unit cannot say where in one it stands.
    unit.last_pass.clear();
    files.push_back({output.empty() ? "-" : output,
                     as_binary ? driver::BytesOf(unit.binary).str() : SaveUnit(unit)});
  }
  if (llvm::Error error = driver::WriteWithReport(std::move(files), compilation, *command_line)) {
    return Fail(std::max(compilation.status, ExitStatus::kBadInput), std::move(error));
  }
  return compilation.status;
}

}  // namespace

const Command& Opt() {
  static constexpr Command kCommand = {.name = "opt",
                                       .summary = "Run just some passes, and print the unit",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
