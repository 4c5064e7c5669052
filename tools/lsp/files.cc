#include "tools/lsp/files.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"

namespace weft::lsp {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

}  // namespace

std::string Resolve(llvm::StringRef folder, llvm::StringRef path) {
  std::string portable = path.str();
  std::ranges::replace(portable, '\\', '/');
  llvm::SmallString<256> whole(portable);
  if (!folder.empty()) paths::make_absolute(folder, whole);
  paths::remove_dots(whole, /*remove_dot_dot=*/true);
  // VS Code writes c:, and build tools C:.
  if (kHasWindowsPaths && paths::root_name(whole).ends_with(":"))
    whole[0] = llvm::toUpper(whole[0]);
  return paths::convert_to_slash(whole);
}

std::optional<std::string> PathOfUri(llvm::StringRef uri) {
  const auto parsed = llvm::expectedToOptional(llvm::lsp::URIForFile::fromURI(uri));
  return parsed ? std::optional(Resolve("", parsed->file())) : std::nullopt;
}

std::string UriOfPath(llvm::StringRef path) {
  const auto made = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(path));
  return made ? made->uri().str() : "";
}

std::string Files::Identify(llvm::StringRef path) {
  // Each letter of a half-typed #include is a new path.
  constexpr size_t kMaxIdentities = 1 << 14;
  if (identities_.size() > kMaxIdentities) ForgetIdentities();
  if (const auto known = identities_.find(path); known != identities_.end()) return known->second;
  const std::string plain = Resolve("", path);
  const llvm::StringRef folder = paths::parent_path(plain);
  llvm::SmallString<256> real;
  std::string identity = !fs::real_path(path, real) ? paths::convert_to_slash(real)
                         : folder.empty() ? plain
                                          : Resolve(Identify(folder), paths::filename(plain));
  return identities_[path] = std::move(identity);
}

void Files::SetBuffer(llvm::StringRef path, std::string text) {
  // The editor counts a byte-order mark as a column, and the compiler does not.
  constexpr llvm::StringLiteral kMark = "\xEF\xBB\xBF";
  if (text.starts_with(kMark)) text.replace(0, kMark.size(), " ");
  const uint64_t stamp = llvm::xxh3_64bits(text) | 1;
  buffers_[Identify(path)] = {std::move(text), stamp};
}

std::optional<std::string> Files::Read(llvm::StringRef path) {
  if (const auto buffer = buffers_.find(Identify(path)); buffer != buffers_.end()) {
    return buffer->second.text;
  }
  // Devices and pipes may never end.
  return fs::is_regular_file(path) ? llvm::expectedToOptional(ReadFile(path)) : std::nullopt;
}

uint64_t Files::Stamp(llvm::StringRef path) {
  if (const auto buffer = buffers_.find(Identify(path)); buffer != buffers_.end()) {
    return buffer->second.stamp;
  }
  fs::file_status status;
  if (fs::status(path, status) || !fs::is_regular_file(status)) return 0;
  return llvm::hash_combine(status.getLastModificationTime().time_since_epoch().count(),
                            status.getSize()) |
         1;
}

}  // namespace weft::lsp
