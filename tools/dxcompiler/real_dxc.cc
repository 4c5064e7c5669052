#include "tools/dxcompiler/real_dxc.h"

#include <dlfcn.h>

#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace weft::dxc {
namespace {

constexpr char kVariable[] = "WEFT_DXCOMPILER";
constexpr char kNeighbour[] = "libdxcompiler.real.so";

// The library that holds an address.
Dl_info LibraryOf(const void* address) {
  Dl_info library = {.dli_fname = ""};
  dladdr(address, &library);
  return library;
}

std::string PathOfNeighbour() {
  llvm::SmallString<256> path(LibraryOf(kNeighbour).dli_fname);
  (void)llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, kNeighbour);
  return path.str().str();
}

// Worked out on loading, since the host may have named this library from a folder that it leaves.
const std::string* const kPathOfNeighbour = new std::string(PathOfNeighbour());

llvm::Error Absent(const llvm::Twine& reason) {
  return llvm::createStringError("that needs DXC's own library, which " + llvm::Twine(kVariable) +
                                 " names or which lies beside weft's as " + kNeighbour + ": " +
                                 reason);
}

// The loader remembers what it has loaded, so nothing is kept here.
template <typename Function>
llvm::Expected<Function*> Find(const char* name) {
  std::string path = llvm::sys::Process::GetEnv(kVariable).value_or("");
  if (path.empty()) path = *kPathOfNeighbour;
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  void* const function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) return Absent(dlerror());
  if (LibraryOf(function).dli_fbase == LibraryOf(kNeighbour).dli_fbase) {
    return Absent("'" + path + "' is weft's library");
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace

llvm::Expected<Status> CreateInRealDxc(IMalloc* allocator, const Guid& type, const Guid& id,
                                       void** out) {
  if (allocator == nullptr) {
    auto create = Find<decltype(DxcCreateInstance)>("DxcCreateInstance");
    if (!create) return create.takeError();
    return (*create)(type, id, out);
  }
  auto create = Find<decltype(DxcCreateInstance2)>("DxcCreateInstance2");
  if (!create) return create.takeError();
  return (*create)(allocator, type, id, out);
}

}  // namespace weft::dxc
