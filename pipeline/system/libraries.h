// Shared libraries. LLVM's DynamicLibrary would show their symbols to the whole process.

#ifndef PIPELINE_SYSTEM_LIBRARIES_H_
#define PIPELINE_SYSTEM_LIBRARIES_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace weft::system {

// "libNAME.so" or "NAME.dll".
std::string LibraryFileName(llvm::StringRef name);

// Loads a library for good, and gives one of its functions.
llvm::Expected<void*> FindInLibrary(const std::string& path, const char* name);

// The program or library that holds an address.
struct Image {
  const void* start = nullptr;
  std::string path;  // as it was loaded, so perhaps relative
};
Image ImageOf(const void* address);

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_LIBRARIES_H_
