// The disk with the editor's buffers over it. Paths are absolute.

#ifndef TOOLS_LSP_FILES_H_
#define TOOLS_LSP_FILES_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace weft::lsp {

// `path` as seen from `folder`, with forward slashes and without "." and "..".
std::string Resolve(llvm::StringRef folder, llvm::StringRef path);

// "file:///c%3A/a%20b" is "C:/a b" on Windows. Nothing for another scheme.
std::optional<std::string> PathOfUri(llvm::StringRef uri);
std::string UriOfPath(llvm::StringRef path);

class Files {
 public:
  // One path for each file, whatever links and spellings lead to it.
  std::string Identify(llvm::StringRef path);
  // After files may have come, gone or moved.
  void ForgetIdentities() { identities_.clear(); }

  void SetBuffer(llvm::StringRef path, std::string text);
  void DropBuffer(llvm::StringRef path) { buffers_.erase(Identify(path)); }

  std::optional<std::string> Read(llvm::StringRef path);
  // Changes when the file does, and is 0 if there is none.
  uint64_t Stamp(llvm::StringRef path);

 private:
  struct Buffer {
    std::string text;
    uint64_t stamp;
  };

  llvm::StringMap<Buffer> buffers_;  // by identity
  llvm::StringMap<std::string> identities_;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_FILES_H_
