#include "tools/weft/command.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {

namespace {

// The value in a word that starts with the flag's name.
std::optional<llvm::StringRef> JoinedValue(llvm::StringRef name, llvm::StringRef word) {
  if (!word.consume_front(name) || word.empty()) return std::nullopt;
  if (word.consume_front("=")) return word;
  if (llvm::isSpace(word.front())) return word.trim();
  if (name.size() == 2 && llvm::isDigit(word.front())) return word;
  return std::nullopt;
}

}  // namespace

bool Arguments::TakeSwitch(llvm::StringRef name) { return std::erase(words_.arguments, name) != 0; }

std::vector<std::string> Arguments::TakeValues(llvm::StringRef name) {
  std::vector<std::string> values;
  const std::vector<std::string> words = std::exchange(words_.arguments, {});
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == name && i + 1 < words.size()) {
      values.push_back(words[++i]);
    } else if (const std::optional<llvm::StringRef> value = JoinedValue(name, words[i])) {
      values.push_back(value->str());
    } else {
      words_.arguments.push_back(words[i]);
    }
  }
  return values;
}

std::optional<std::string> Arguments::TakeValue(llvm::StringRef name) {
  const std::vector<std::string> values = TakeValues(name);
  if (values.empty()) return std::nullopt;
  return values.back();
}

llvm::Expected<CommandLine> Arguments::AsCompilation(llvm::StringRef command) const {
  llvm::Expected<CommandLine> command_line = ParseCommandLine(words_);
  if (!command_line) return command_line;
  if (command_line->inputs.size() != 1) {
    return llvm::createStringError("expected one input file; see `weft " + command + " --help`");
  }
  RunInThisProcess(command_line->run);
  return command_line;
}

void RunInThisProcess(RunOptions& run) {
  run.log = &llvm::errs();
  run.script_output = &llvm::outs();
  run.catch_faults = true;
  run.owns_process = true;
}

ExitStatus Fail(ExitStatus status, const llvm::Twine& message) {
  llvm::errs() << ("weft: error: " + message + "\n").str();
  return status;
}

ExitStatus Fail(ExitStatus status, llvm::Error error) {
  return Fail(status, llvm::toString(std::move(error)));
}

}  // namespace weft
