// Lua reaches files through the C library, which on Windows takes short names in the program's code
// page, turns LF into CRLF, and gives a console bytes in yet another code page. The linker puts
// these in the place of its functions, so that a script does what it does on Linux.

#include <io.h>

#include <cerrno>
#include <cstdio>
#include <string>

#include "pipeline/system/windows/api.h"

namespace {

using weft::system::Widen;
using weft::system::WidenPath;

// What is no path becomes the empty one, which names no file.
std::wstring PathFor(const char* path) {
  const llvm::ErrorOr<std::wstring> wide = WidenPath(path);
  return wide ? *wide : std::wstring();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

std::FILE* __wrap_fopen(const char* path, const char* mode) {
  std::wstring binary = Widen(mode);
  if (binary.find(L'b') == std::wstring::npos) binary += L'b';
  return _wfopen(PathFor(path).c_str(), binary.c_str());
}

int __wrap_remove(const char* path) { return _wremove(PathFor(path).c_str()); }

// It replaces what is there, which _wrename does not.
int __wrap_rename(const char* from, const char* to) {
  if (MoveFileExW(PathFor(from).c_str(), PathFor(to).c_str(), MOVEFILE_REPLACE_EXISTING)) return 0;
  errno = llvm::mapLastWindowsError().default_error_condition().value();
  return -1;
}

size_t __wrap_fwrite(const void* data, size_t size, size_t count, std::FILE* stream) {
  const int descriptor = stream == stdout || stream == stderr ? _fileno(stream) : -1;
  if (descriptor >= 0 && _isatty(descriptor) != 0) {
    const std::wstring text = Widen({static_cast<const char*>(data), size * count});
    std::fflush(stream);
    // This fails for a device that is no console.
    if (WriteConsoleW(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), text.data(),
                      text.size(), nullptr, nullptr)) {
      return count;
    }
  }
  // The linker's __real_fwrite would lead back here, through the import's thunk.
  _lock_file(stream);
  const size_t written = _fwrite_nolock(data, size, count, stream);
  _unlock_file(stream);
  return written;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
