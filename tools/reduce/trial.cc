#include "tools/reduce/trial.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "pipeline/support/files.h"
#include "pipeline/system/process.h"

namespace weft {

using llvm::StringRef;

llvm::Expected<Test> Test::Take(std::vector<std::string>& words) {
  const auto mark = llvm::find_if(words, [](StringRef w) { return w == "--" || w == "--sim"; });
  if (mark == words.end()) return Test();
  Test test = {*mark == "--" ? Kind::kCommand : Kind::kSimulation, {mark + 1, words.end()}};
  words.erase(mark, words.end());
  if (test.kind == Kind::kSimulation) {
    test.words.insert(test.words.begin(), {"weft", "sim", "{spv}"});
  } else if (!test.Mentions("{}") && !test.Mentions("{spv}")) {
    return llvm::createStringError("the command after `--` must mention {} or {spv}");
  }
  return test;
}

bool Test::Mentions(StringRef placeholder) const {
  return llvm::any_of(words, [&](StringRef word) { return word.contains(placeholder); });
}

std::vector<std::string> Test::Command(StringRef file, StringRef binary) const {
  std::vector<std::string> command;
  for (const StringRef word : words) {
    const std::string with_file = llvm::join(llvm::split(word, "{}"), file);
    command.push_back(llvm::join(llvm::split(with_file, "{spv}"), binary));
  }
  return command;
}

Workshop::~Workshop() {
  if (!folder_.empty()) (void)llvm::sys::fs::remove_directories(folder_);
}

llvm::Error Workshop::Open() {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("weft", folder)) {
    return llvm::createStringError("cannot make a temporary folder: " + error.message());
  }
  folder_ = folder.str();
  environment_ = {"WEFT_REPRODUCERS=" + folder_};
  for (const std::string& setting : system::Environment()) {
    if (!setting.starts_with("WEFT_REPRODUCERS=")) environment_.push_back(setting);
  }
  return llvm::Error::success();
}

llvm::Expected<Ending> Workshop::Run(llvm::ArrayRef<std::string> command) const {
  const llvm::ErrorOr<std::string> program = command.front() == "weft"
                                                 ? llvm::sys::fs::getMainExecutable("", nullptr)
                                                 : llvm::sys::findProgramByName(command.front());
  if (!program) return llvm::createStringError("cannot find the program '" + command.front() + "'");
  const std::string output = Path("output");
  const std::string errors = Path("errors");
  // Redirection does not truncate.
  for (const std::string& path : {output, errors}) (void)llvm::sys::fs::remove(path);
  std::string failure;
  bool not_started = false;
  const int status = llvm::sys::ExecuteAndWait(*program, llvm::to_vector_of<StringRef>(command),
                                               llvm::to_vector_of<StringRef>(environment_),
                                               {StringRef(), StringRef(output), StringRef(errors)},
                                               timeout_seconds, 0, &failure, &not_started);
  if (not_started) return llvm::createStringError("cannot run '" + *program + "': " + failure);
  return Ending{status, llvm::expectedToOptional(ReadFile(output)).value_or(""),
                llvm::expectedToOptional(ReadFile(errors)).value_or("") + failure};
}

}  // namespace weft
