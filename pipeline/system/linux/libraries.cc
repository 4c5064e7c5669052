#include "pipeline/system/libraries.h"

#include <dlfcn.h>

namespace weft::system {

std::string LibraryFileName(llvm::StringRef name) { return "lib" + name.str() + ".so"; }

llvm::Expected<void*> FindInLibrary(const std::string& path, const char* name) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  void* const function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) return llvm::createStringError(dlerror());
  return function;
}

Image ImageOf(const void* address) {
  Dl_info image = {.dli_fname = ""};
  dladdr(address, &image);
  return {image.dli_fbase, image.dli_fname};
}

}  // namespace weft::system
