#include "pipeline/system/links.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/system/windows/api.h"

namespace weft::system {

// A link to nothing counts as none.
std::string ReadLink(const std::string& path) {
  WIN32_FIND_DATAW entry;
  const HANDLE search = FindFirstFileW(Widen(path).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return "";
  FindClose(search);
  const bool is_link = (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                       entry.dwReserved0 == IO_REPARSE_TAG_SYMLINK;
  llvm::SmallString<128> target;
  return is_link && !llvm::sys::fs::real_path(path, target) ? target.str().str() : "";
}

}  // namespace weft::system
