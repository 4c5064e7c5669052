// The weft command: chooses between a subcommand and a compilation.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"
#include "tools/driver/session.h"
#include "tools/weft/command.h"
#include "tools/weft/help.h"
#include "tools/weft/process.h"

namespace weft {
namespace {

ExitStatus Print(llvm::StringRef text) {
  if (llvm::Error error = WriteFile("-", text)) {
    return Fail(ExitStatus::kBadInput, std::move(error));
  }
  return ExitStatus::kDone;
}

ExitStatus CompileFile(CommandLine& command_line) {
  RunInThisProcess(command_line.run);
  Outputs& outputs = command_line.outputs;
  if (NamesNoResult(outputs) && !NeedsOnlyPreprocessor(outputs)) outputs.assembly = "-";
  llvm::Expected<std::unique_ptr<driver::CacheFolder>> cache =
      driver::CacheFolder::Open(command_line.cache);
  if (!cache) return Fail(ExitStatus::kBadUsage, cache.takeError());
  if (*cache == nullptr) {
    return driver::Deliver(driver::Compile(command_line), command_line, llvm::errs());
  }
  driver::Compilation result = driver::Session(cache->get()).CompileAfresh(command_line, {});
  if (std::string warning = (*cache)->TakeWarning(); !warning.empty()) {
    result.messages.push_back(
        driver::Message(command_line, Severity::kWarning, std::move(warning)));
  }
  return driver::Deliver(result, command_line, llvm::errs());
}

ExitStatus RunCommand(const Command& command, Words words) {
  std::vector<std::string>& own = words.arguments;
  own.erase(own.begin());
  // Only in first place, since a script's own arguments may include it.
  if (!own.empty() && (own[0] == "--help" || own[0] == "-h")) return Print(command.help);
  Arguments arguments(std::move(words));
  return command.run(arguments);
}

ExitStatus Run(llvm::ArrayRef<std::string> given) {
  // A script's arguments are its own, and may well start with @.
  const bool is_script = !given.empty() && given.front() == "script";
  llvm::Expected<Words> words =
      is_script ? Words{.arguments = given.vec()} : ExpandResponseFiles(given);
  if (!words) return Fail(ExitStatus::kBadUsage, words.takeError());
  for (const Command* command : Commands()) {
    if (!words->arguments.empty() && words->arguments.front() == command->name) {
      return RunCommand(*command, std::move(*words));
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
  return CompileFile(*command_line);
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) { weft::ExitProcess(weft::Run(weft::SetUpProcess(argc, argv))); }
