#include "tools/dxcompiler/real_dxc.h"

#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "pipeline/system/libraries.h"

namespace weft::dxc {
namespace {

constexpr char kVariable[] = "WEFT_DXCOMPILER";

std::string NameOfNeighbour() { return system::LibraryFileName("dxcompiler.real"); }

std::string FindThisLibrary() {
  llvm::SmallString<256> path(system::ImageOf(kVariable).path);
  (void)llvm::sys::fs::make_absolute(path);
  return path.str().str();
}

// Worked out on loading, since the host may have named this library from a folder that it leaves.
const std::string* const kThisLibrary = new std::string(FindThisLibrary());

std::string PathOfNeighbour() {
  llvm::SmallString<256> path(llvm::sys::path::parent_path(*kThisLibrary));
  llvm::sys::path::append(path, NameOfNeighbour());
  return path.str().str();
}

llvm::Error Absent(const llvm::Twine& reason) {
  return llvm::createStringError("that needs DXC's own library, which " + llvm::Twine(kVariable) +
                                 " names or which lies beside weft's as " + NameOfNeighbour() +
                                 ": " + reason);
}

// The loader remembers what it has loaded, so nothing is kept here.
template <typename Function>
llvm::Expected<Function*> Find(const char* name) {
  std::string path = llvm::sys::Process::GetEnv(kVariable).value_or("");
  if (path.empty()) path = PathOfNeighbour();
  llvm::Expected<void*> function = system::FindInLibrary(path, name);
  if (!function) return Absent(llvm::toString(function.takeError()));
  if (system::ImageOf(*function).start == system::ImageOf(kVariable).start) {
    return Absent("'" + path + "' is weft's library");
  }
  return reinterpret_cast<Function*>(*function);
}

}  // namespace

const std::string& PathOfThisLibrary() { return *kThisLibrary; }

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
