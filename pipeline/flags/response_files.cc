// The part of command_line.h that turns text into arguments.

#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

// Counts files rather than depth, so that it also stops a few files that name each other often.
constexpr unsigned kMaxResponseFiles = 256;

llvm::Error Expand(llvm::ArrayRef<std::string> arguments, unsigned& files,
                   std::vector<std::string>& result) {
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) {
      result.push_back(argument);
      continue;
    }
    if (++files > kMaxResponseFiles) {
      return llvm::createStringError("more than " + llvm::Twine(kMaxResponseFiles) +
                                     " response files; does '" + argument + "' name itself?");
    }
    llvm::Expected<std::string> bytes = ReadFile(argument.substr(1));
    if (!bytes) return bytes.takeError();
    const std::string text = DecodeSourceText(std::move(*bytes));
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (line.ltrim().starts_with("#")) continue;
      if (llvm::Error error = Expand(SplitArguments(line), files, result)) return error;
    }
  }
  return llvm::Error::success();
}

}  // namespace

std::vector<std::string> SplitArguments(llvm::StringRef line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::cl::TokenizeWindowsCommandLineNoCopy(line, saver, words);
  return {words.begin(), words.end()};
}

llvm::Expected<std::vector<std::string>> ExpandResponseFiles(
    llvm::ArrayRef<std::string> arguments) {
  std::vector<std::string> result;
  unsigned files = 0;
  if (llvm::Error error = Expand(arguments, files, result)) return error;
  return result;
}

}  // namespace weft
