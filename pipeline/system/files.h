// What a file system knows of files and their names, where LLVM's answer is not enough on Windows.

#ifndef PIPELINE_SYSTEM_FILES_H_
#define PIPELINE_SYSTEM_FILES_H_

#include <cstdint>
#include <string>
#include <system_error>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace weft::system {

struct FileIdentity {
  // The same through every link. LLVM's own is a hash of the path on Windows. The device is 0
  // where it is not known, as for what a Linux shell hands to Wine.
  llvm::sys::fs::UniqueID id;
  // When it last changed, in the system's unit. Unpacking an archive does not set this back.
  uint64_t change_time = 0;
};

// "-" is the file that standard input comes from. What is no regular file is an error.
llvm::ErrorOr<FileIdentity> IdentifyFile(llvm::StringRef path);

// What is known to stand in the way of renaming a file to `path`. It is device_or_resource_busy
// while a program has that open and forbids it, as `fopen` does on Windows.
std::error_code CheckReplaceable(llvm::StringRef path);

// The same text for two names that a folder does not tell apart.
std::string FoldFileName(llvm::StringRef name);

// Tools for Windows write \\?\C:\x for a path that may be long. It takes no slash or `..` after it,
// and LLVM adds the prefix itself where one is needed, so this drops it. It also completes C:x,
// which is relative to that drive's current folder, and to whose C: no name can be joined.
std::string OrdinaryPath(llvm::StringRef path);

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_FILES_H_
