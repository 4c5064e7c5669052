#include "tools/driver/input_files.h"

#include <mutex>
#include <string>

#include "pipeline/system/files.h"

namespace weft::driver {

void InputFiles::Add(llvm::ArrayRef<std::string> paths) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : paths) {
    if (path.empty() || !seen_.insert(path).second) continue;
    if (const auto identity = system::IdentifyFile(path)) paths_.try_emplace(identity->id, path);
  }
}

void InputFiles::Add(const CommandLine& command_line) {
  Add(command_line.inputs);
  Add(command_line.argument_files);
  Add(command_line.run.pipeline);
}

llvm::Error InputFiles::CheckKept(llvm::StringRef output) const {
  const auto identity = system::IdentifyFile(output);
  if (output == "-" || !identity) return llvm::Error::success();
  const std::scoped_lock lock(mutex_);
  auto found = paths_.find(identity->id);
  if (found == paths_.end()) found = paths_.find({/*Device=*/0, identity->id.getFile()});
  if (found == paths_.end()) return llvm::Error::success();
  return llvm::createStringError("the output '" + output + "' would overwrite a source file" +
                                 (found->second == output ? "" : ", '" + found->second + "'"));
}

}  // namespace weft::driver
