#include "tools/batch/compile_commands.h"

#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"
#include "tools/driver/input_files.h"

namespace weft::batch {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

std::string Utf8(llvm::StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

llvm::Error CheckUnused(llvm::StringRef path, llvm::ArrayRef<Job> jobs) {
  if (IsStream(path)) return llvm::Error::success();
  const std::string key = WriteTargetKey(path);
  driver::InputFiles inputs;
  for (const Job& job : jobs) {
    inputs.Add(job.command_line);
    for (const llvm::StringRef output : OutputPaths(job.command_line)) {
      if (WriteTargetKey(output) == key)
        return llvm::createStringError("'" + path + "' is also written by " + job.place);
    }
  }
  return inputs.CheckKept(path);
}

}  // namespace

llvm::Error WriteCompileCommands(llvm::StringRef path, llvm::ArrayRef<Job> jobs) {
  if (llvm::Error error = CheckUnused(path, jobs)) return error;
  llvm::SmallString<256> folder;
  if (const std::error_code error = fs::current_path(folder)) return llvm::errorCodeToError(error);

  std::string text = "[";
  llvm::raw_string_ostream out(text);
  for (const Job& job : jobs) {
    json::Array arguments{"weft"};
    for (const std::string& word : job.arguments) arguments.push_back(Utf8(word));
    out << (&job == jobs.begin() ? "\n  " : ",\n  ")
        << json::Value(json::Object{{"directory", Utf8(folder)},
                                    {"file", Utf8(job.command_line.inputs.front())},
                                    {"arguments", std::move(arguments)}});
  }
  out << "\n]\n";
  // If the folder cannot be made, the write says why.
  (void)fs::create_directories(llvm::sys::path::parent_path(path));
  return WriteFile(path, text);
}

}  // namespace weft::batch
