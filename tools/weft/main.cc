// The weft command: chooses between a subcommand and a compilation.

#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/support/files.h"
#include "tools/weft/command.h"
#include "tools/weft/compile.h"
#include "tools/weft/help.h"
#include "tools/weft/outputs.h"
#include "tools/weft/process.h"

namespace weft {
namespace {

ExitStatus Print(llvm::StringRef text) {
  if (llvm::Error error = WriteFile("-", text)) {
    return Fail(ExitStatus::kBadInput, std::move(error));
  }
  return ExitStatus::kDone;
}

[[noreturn]] void CompileFile(CommandLine& command_line) {
  command_line.run.log = &llvm::errs();
  command_line.run.script_output = &llvm::outs();
  command_line.run.catch_faults = true;
  Outputs& outputs = command_line.outputs;
  if (NamesNoResult(outputs) && !NeedsOnlyPreprocessor(outputs)) outputs.assembly = "-";

  Unit unit = LoadUnit(command_line.inputs.front(), command_line.options);
  ExitProcess(WriteOutputs(CompileUnit(unit, command_line), command_line, llvm::errs()));
}

ExitStatus RunCommand(const Command& command, llvm::ArrayRef<std::string> words) {
  // Only in first place, since a script's own arguments may include it.
  if (!words.empty() && (words[0] == "--help" || words[0] == "-h")) return Print(command.help);
  Arguments arguments(words.vec());
  return command.run(arguments);
}

ExitStatus Run(llvm::ArrayRef<std::string> given) {
  // A script's arguments are its own, and may well start with @.
  const bool is_script = !given.empty() && given.front() == "script";
  llvm::Expected<std::vector<std::string>> words =
      is_script ? given.vec() : ExpandResponseFiles(given);
  if (!words) return Fail(ExitStatus::kBadUsage, words.takeError());
  for (const Command* command : Commands()) {
    if (!words->empty() && words->front() == command->name) {
      return RunCommand(*command, llvm::ArrayRef(*words).drop_front());
    }
  }

  llvm::Expected<CommandLine> command_line = ParseCommandLine(*words);
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  if (command_line->help) return Print(HelpText(command_line->help_hidden));
  if (command_line->version) return Print(VersionText());
  const std::vector<std::string>& inputs = command_line->inputs;
  if (inputs.empty()) return Fail(ExitStatus::kBadUsage, "no input file; see `weft --help`");
  if (inputs.size() > 1) {
    return Fail(ExitStatus::kBadUsage, "more than one input file: '" + inputs[0] + "' and '" +
                                           inputs[1] + "'; `weft batch` compiles many");
  }
  CompileFile(*command_line);
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  weft::SetUpProcess();
  weft::ExitProcess(weft::Run(std::vector<std::string>(argv + 1, argv + argc)));
}
