// Windows' API, and the way between its text and weft's.

#ifndef PIPELINE_SYSTEM_WINDOWS_API_H_
#define PIPELINE_SYSTEM_WINDOWS_API_H_

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#include <string_view>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/WindowsError.h"

// Its header brings in the whole of Windows' shell and cryptography.
namespace llvm::sys::windows {
std::error_code widenPath(const Twine& path, SmallVectorImpl<wchar_t>& wide, size_t max_length);
}  // namespace llvm::sys::windows

namespace weft::system {

inline std::wstring Widen(llvm::StringRef text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(size, 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

// With the prefix that a long one needs.
inline llvm::ErrorOr<std::wstring> WidenPath(llvm::StringRef path) {
  llvm::SmallVector<wchar_t, MAX_PATH> wide;
  if (auto code = llvm::sys::windows::widenPath(path, wide, MAX_PATH)) return code;
  return std::wstring(wide.begin(), wide.end());
}

inline std::string Narrow(std::wstring_view wide) {
  const auto size = static_cast<int>(wide.size());
  std::string text(3 * wide.size(), 0);
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

inline std::string LastErrorText() { return llvm::mapLastWindowsError().message(); }

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_WINDOWS_API_H_
