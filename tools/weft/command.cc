#include "tools/weft/command.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"

namespace weft {

bool Arguments::TakeSwitch(llvm::StringRef name) { return std::erase(words_, name) != 0; }

std::vector<std::string> Arguments::TakeValues(llvm::StringRef name) {
  std::vector<std::string> values;
  std::vector<std::string> rest;
  for (size_t i = 0; i < words_.size(); ++i) {
    llvm::StringRef word = words_[i];
    if (word == name && i + 1 < words_.size()) {
      values.push_back(words_[++i]);
    } else if (word.consume_front(name) && word.consume_front("=")) {
      values.push_back(word.str());
    } else {
      rest.push_back(words_[i]);
    }
  }
  words_ = std::move(rest);
  return values;
}

std::optional<std::string> Arguments::TakeValue(llvm::StringRef name) {
  const std::vector<std::string> values = TakeValues(name);
  if (values.empty()) return std::nullopt;
  return values.back();
}

ExitStatus Fail(ExitStatus status, const llvm::Twine& message) {
  llvm::errs() << ("weft: error: " + message + "\n").str();
  return status;
}

ExitStatus Fail(ExitStatus status, llvm::Error error) {
  return Fail(status, llvm::toString(std::move(error)));
}

}  // namespace weft
