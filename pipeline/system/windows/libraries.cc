#include "pipeline/system/libraries.h"

#include <algorithm>

#include "llvm/Support/Path.h"
#include "pipeline/system/windows/api.h"

namespace weft::system {

std::string LibraryFileName(llvm::StringRef name) { return name.str() + ".dll"; }

llvm::Expected<void*> FindInLibrary(const std::string& path, const char* name) {
  std::wstring wide = Widen(path);
  std::ranges::replace(wide, L'/', L'\\');  // the loader takes no other separator
  // What the library needs in turn is then sought beside it.
  const DWORD flags = llvm::sys::path::is_absolute(path) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
  const HMODULE library = LoadLibraryExW(wide.c_str(), nullptr, flags);
  const FARPROC function = library == nullptr ? nullptr : GetProcAddress(library, name);
  if (function != nullptr) return reinterpret_cast<void*>(function);
  const std::string reason = LastErrorText();
  return llvm::createStringError(path + ": " + reason);
}

Image ImageOf(const void* address) {
  HMODULE image = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const wchar_t*>(address), &image);
  std::wstring path(UNICODE_STRING_MAX_CHARS, 0);
  path.resize(GetModuleFileNameW(image, path.data(), path.size()));
  return {image, Narrow(path)};
}

}  // namespace weft::system
