// The weft command: chooses between a subcommand and a compilation.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/command_line.h"
#include "pipeline/files.h"
#include "tools/weft/command.h"
#include "tools/weft/compile.h"
#include "tools/weft/help.h"

namespace weft {
namespace {

ExitStatus Print(llvm::StringRef text) {
  if (llvm::Error error = WriteFile("-", text)) {
    return Fail(ExitStatus::kBadInput, std::move(error));
  }
  return ExitStatus::kDone;
}

ExitStatus RunCommand(const Command& command, llvm::ArrayRef<std::string> words) {
  // Only in first place, since a script's own arguments may include it.
  if (!words.empty() && (words[0] == "--help" || words[0] == "-h")) return Print(command.help);
  Arguments arguments(words.vec());
  return command.run(arguments);
}

ExitStatus Run(llvm::ArrayRef<std::string> given) {
  llvm::Expected<std::vector<std::string>> words = ExpandResponseFiles(given);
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
  if (command_line->inputs.size() != 1) {
    return Fail(ExitStatus::kBadUsage, "expected one input file; see `weft --help`");
  }
  return CompileFile(*command_line);
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  return static_cast<int>(weft::Run(std::vector<std::string>(argv + 1, argv + argc)));
}
