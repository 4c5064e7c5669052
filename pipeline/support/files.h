// Reading and writing whole files. The path "-" is standard input or output.

#ifndef PIPELINE_SUPPORT_FILES_H_
#define PIPELINE_SUPPORT_FILES_H_

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace weft {

struct OutputFile {
  std::string path;
  std::string contents;
};

// The file's bytes, as they are. An error names the file.
llvm::Expected<std::string> ReadFile(llvm::StringRef path);

// A file appears whole or not at all: after an error, a full disk or a kill, the old one is intact.
// Devices and pipes are written in place, and a symbolic link keeps pointing to the file.
llvm::Error WriteFile(llvm::StringRef path, llvm::StringRef contents);

// Like WriteFile, but replaces no file until all the new ones are on disk.
llvm::Error WriteFiles(llvm::ArrayRef<OutputFile> files);

// Whether it is named like the file that a write begins with, and which a kill may leave behind.
bool IsUnfinishedFile(llvm::StringRef path);

}  // namespace weft

#endif  // PIPELINE_SUPPORT_FILES_H_
