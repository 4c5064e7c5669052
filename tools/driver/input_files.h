// The files that a run has read, which none of its outputs may replace. They are known by their
// identity on disk, so neither a path's spelling nor a link gets around that.

#ifndef TOOLS_DRIVER_INPUT_FILES_H_
#define TOOLS_DRIVER_INPUT_FILES_H_

#include <map>
#include <mutex>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/flags/command_line.h"

namespace weft::driver {

// For any thread.
class InputFiles {
 public:
  // "-" is the file that standard input comes from, if it does.
  void Add(llvm::ArrayRef<std::string> paths);
  // What is known before compiling: the input, the response files and the pipeline.
  void Add(const CommandLine& command_line);

  // An error if `output` is one of them.
  llvm::Error CheckKept(llvm::StringRef output) const;

 private:
  mutable std::mutex mutex_;
  llvm::StringSet<> seen_;
  std::map<llvm::sys::fs::UniqueID, std::string> paths_;
};

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_INPUT_FILES_H_
