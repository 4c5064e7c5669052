// The part of command_line.h that turns text into arguments.

#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/StringSaver.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

// Counts files rather than depth, so that it also stops a few files that name each other often.
constexpr unsigned kMaxResponseFiles = 256;

llvm::Error Expand(llvm::ArrayRef<std::string> arguments, Words& result) {
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) {
      result.arguments.push_back(argument);
      continue;
    }
    if (result.files.size() == kMaxResponseFiles) {
      return llvm::createStringError("more than " + llvm::Twine(kMaxResponseFiles) +
                                     " response files; does '" + argument + "' name itself?");
    }
    const std::string path = argument.substr(1);
    llvm::Expected<std::string> bytes = ReadFile(path);
    if (!bytes) return bytes.takeError();
    result.files.push_back(path);
    const std::string text = DecodeSourceText(std::move(*bytes));
    unsigned number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      ++number;
      if (line.ltrim().starts_with("#")) continue;
      llvm::Expected<std::vector<std::string>> words = SplitArguments(line);
      if (!words) {
        return llvm::createStringError(path + ":" + llvm::Twine(number) + ": " +
                                       llvm::toString(words.takeError()));
      }
      if (llvm::Error error = Expand(*words, result)) return error;
    }
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::vector<std::string>> SplitArguments(llvm::StringRef line) {
  // On Linux any bytes may name a file.
  if (kHasWindowsPaths && !llvm::json::isUTF8(line)) {
    return llvm::createStringError("this line is in a code page; save the file as UTF-8 or UTF-16");
  }
  // LLVM lets the end of the line close a quote. An open one takes in this further word.
  const std::string longer = (line + " .").str();
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::cl::TokenizeWindowsCommandLineNoCopy(longer, saver, words);
  if (words.pop_back_val() == ".") return std::vector<std::string>(words.begin(), words.end());
  return llvm::createStringError(
      llvm::Twine("a quote is not closed") +
      (line.contains("\\\"") ? "; one after a backslash is plain text" : ""));
}

llvm::Expected<Words> ExpandResponseFiles(llvm::ArrayRef<std::string> arguments) {
  Words result;
  if (llvm::Error error = Expand(arguments, result)) return error;
  return result;
}

}  // namespace weft
