#include "tools/batch/cache.h"

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/files.h"
#include "spirv-tools/libspirv.h"
#include "tools/weft/outputs.h"

namespace weft::batch {
namespace {

// An entry is its checksum, then fields of the form "LENGTH:BYTES":
//
//   count, that many of (path, digest), count, that many dependencies, diagnostics, text, binary

void Append(std::string& entry, llvm::StringRef field) {
  entry += std::to_string(field.size()) + ":";
  entry += field;
}

class FieldReader {
 public:
  explicit FieldReader(llvm::StringRef bytes) : rest_(bytes) {}

  llvm::StringRef Next() {
    size_t size = 0;
    ok_ =
        ok_ && !rest_.consumeInteger(10, size) && rest_.consume_front(":") && size <= rest_.size();
    if (!ok_) return {};
    const llvm::StringRef field = rest_.take_front(size);
    rest_ = rest_.drop_front(size);
    return field;
  }

  size_t NextCount() {
    size_t count = 0;
    ok_ = !Next().getAsInteger(10, count) && count <= rest_.size();
    return ok_ ? count : 0;
  }

  bool ok() const { return ok_; }

 private:
  llvm::StringRef rest_;
  bool ok_ = true;
};

}  // namespace

std::string Cache::PathOf(llvm::StringRef key) const {
  const std::string name = Digest(build_ + key.str());
  llvm::SmallString<128> path(folder_);
  llvm::sys::path::append(path, name.substr(0, 2), name.substr(2));
  return path.str().str();
}

std::optional<Compilation> Cache::Find(llvm::StringRef key, Sources& sources) const {
  const std::optional<std::string> entry = llvm::expectedToOptional(ReadFile(PathOf(key)));
  if (!entry) return std::nullopt;
  const auto [checksum, body] = llvm::StringRef(*entry).split('\n');
  if (checksum != Digest(body)) return std::nullopt;

  FieldReader fields(body);
  for (size_t count = fields.NextCount(); count > 0; --count) {
    const llvm::StringRef path = fields.Next();
    if (fields.Next() != sources.Get(path).digest) return std::nullopt;
  }
  Compilation compilation;
  compilation.dependencies.resize(fields.NextCount());
  for (std::string& path : compilation.dependencies) path = fields.Next();
  compilation.diagnostics = fields.Next();
  compilation.text = fields.Next();
  const llvm::StringRef binary = fields.Next();
  if (!fields.ok()) return std::nullopt;
  compilation.binary.resize(binary.size() / sizeof(uint32_t));
  if (!compilation.binary.empty()) {
    std::memcpy(compilation.binary.data(), binary.data(), BytesOf(compilation.binary).size());
  }
  return compilation;
}

llvm::Error Cache::Store(llvm::StringRef key, const Compilation& compilation,
                         const std::set<std::string>& paths, Sources& sources) const {
  std::string body;
  Append(body, std::to_string(paths.size()));
  for (const std::string& path : paths) {
    Append(body, path);
    Append(body, sources.Get(path).digest);
  }
  Append(body, std::to_string(compilation.dependencies.size()));
  for (const std::string& path : compilation.dependencies) Append(body, path);
  Append(body, compilation.diagnostics);
  Append(body, compilation.text);
  Append(body, BytesOf(compilation.binary));

  const std::string path = PathOf(key);
  (void)llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
  return WriteFile(path, Digest(body) + "\n" + body);
}

llvm::Expected<std::string> IdentifyBuild() {
  const std::string path =
      llvm::sys::fs::getMainExecutable("weft", reinterpret_cast<void*>(&IdentifyBuild));
  const auto program =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!program) return llvm::createFileError(path, program.getError());
  return Digest((*program)->getBuffer()) + spvSoftwareVersionString();
}

}  // namespace weft::batch
