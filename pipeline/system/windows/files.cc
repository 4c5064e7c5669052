#include "pipeline/system/files.h"

#include <algorithm>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/system/windows/api.h"

namespace weft::system {
namespace {

namespace fs = llvm::sys::fs;

// A folder does not open. It keeps nobody else from reading, writing or removing the file.
llvm::ErrorOr<HANDLE> Open(llvm::StringRef path, DWORD access) {
  const llvm::ErrorOr<std::wstring> wide = WidenPath(path);
  if (!wide) return wide.getError();
  const HANDLE file =
      CreateFileW(wide->c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file != INVALID_HANDLE_VALUE) return file;
  if (GetLastError() != ERROR_SHARING_VIOLATION) return llvm::mapLastWindowsError();
  return std::make_error_code(std::errc::device_or_resource_busy);
}

// Zeros where the file system does not say.
FILE_BASIC_INFO BasicsOf(HANDLE file) {
  FILE_BASIC_INFO basics = {};
  GetFileInformationByHandleEx(file, FileBasicInfo, &basics, sizeof(basics));
  return basics;
}

llvm::ErrorOr<FileIdentity> Identify(HANDLE file) {
  if (GetFileType(file) != FILE_TYPE_DISK) return std::make_error_code(std::errc::invalid_argument);
  const auto change_time = static_cast<uint64_t>(BasicsOf(file).ChangeTime.QuadPart);
  FILE_ID_INFO number = {};
  if (GetFileInformationByHandleEx(file, FileIdInfo, &number, sizeof(number)) &&
      std::ranges::any_of(number.FileId.Identifier, [](BYTE byte) { return byte != 0; })) {
    return FileIdentity{
        .id = {number.VolumeSerialNumber, llvm::xxh3_64bits(number.FileId.Identifier)},
        .change_time = change_time};
  }
  // The path's hash serves where files have no numbers, as on FAT, which has no links either.
  fs::file_status status;
  if (auto code = fs::status(file, status)) return code;
  return FileIdentity{.id = status.getUniqueID(), .change_time = change_time};
}

}  // namespace

llvm::ErrorOr<FileIdentity> IdentifyFile(llvm::StringRef path) {
  if (path == "-") return Identify(GetStdHandle(STD_INPUT_HANDLE));
  const llvm::ErrorOr<HANDLE> file = Open(path, FILE_READ_ATTRIBUTES);
  if (!file) return file.getError();
  const llvm::scope_exit close([&] { CloseHandle(*file); });
  return Identify(*file);
}

std::error_code CheckReplaceable(llvm::StringRef path) {
  const llvm::ErrorOr<HANDLE> file = Open(path, DELETE | FILE_READ_ATTRIBUTES);
  if (!file) {
    // Access is also denied for the moment in which another process replaces the file.
    const std::error_code code = file.getError();
    return code == std::errc::device_or_resource_busy ? code : std::error_code();
  }
  const bool is_read_only = (BasicsOf(*file).FileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
  CloseHandle(*file);
  return is_read_only ? std::make_error_code(std::errc::permission_denied) : std::error_code();
}

std::string FoldFileName(llvm::StringRef name) {
  std::wstring wide = Widen(name.rtrim(". "));
  const auto size = static_cast<int>(wide.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide.data(), size, wide.data(), size);
  return Narrow(wide);
}

std::string OrdinaryPath(llvm::StringRef path) {
  if (path.substr(1).starts_with(':') && !llvm::sys::path::has_root_directory(path)) {
    std::wstring full(UNICODE_STRING_MAX_CHARS, 0);
    full.resize(GetFullPathNameW(Widen(path).c_str(), full.size(), full.data(), nullptr));
    if (!full.empty()) return Narrow(full);
  }
  llvm::StringRef rest = path;
  if (!rest.consume_front(R"(\\?\)")) return path.str();
  if (rest.consume_front(R"(UNC\)")) return (R"(\\)" + rest).str();
  return (rest.substr(1).starts_with(R"(:\)") ? rest : path).str();
}

}  // namespace weft::system
