#include "tools/driver/input_files.h"

#include <mutex>
#include <string>

namespace weft::driver {

namespace fs = llvm::sys::fs;

void InputFiles::Add(llvm::ArrayRef<std::string> paths) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : paths) {
    if (path.empty() || !seen_.insert(path).second) continue;
    fs::file_status status;
    const bool exists = !(path == "-" ? fs::status(/*FD=*/0, status) : fs::status(path, status));
    if (exists && fs::is_regular_file(status)) paths_.try_emplace(status.getUniqueID(), path);
  }
}

void InputFiles::Add(const CommandLine& command_line) {
  Add(command_line.inputs);
  Add(command_line.argument_files);
  Add(command_line.run.pipeline);
}

llvm::Error InputFiles::CheckKept(llvm::StringRef output) const {
  fs::UniqueID id;
  if (output == "-" || fs::getUniqueID(output, id)) return llvm::Error::success();
  const std::scoped_lock lock(mutex_);
  const auto found = paths_.find(id);
  if (found == paths_.end()) return llvm::Error::success();
  return llvm::createStringError("the output '" + output + "' would overwrite a source file" +
                                 (found->second == output ? "" : ", '" + found->second + "'"));
}

}  // namespace weft::driver
