#include "tools/driver/cache.h"

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/files.h"
#include "spirv-tools/libspirv.h"
#include "tools/driver/outputs.h"

namespace weft::driver {
namespace {

// An entry is its checksum, then fields of the form "LENGTH:BYTES": the lookups, their fingerprint,
// and what Transfer() lists.

template <typename T>
constexpr bool kIsNumber = std::is_integral_v<T> || std::is_enum_v<T>;

// For both directions.
template <typename Fields, typename Kept>
void Transfer(Fields& fields, Kept& compilation) {
  fields.List(compilation.dependencies, fields);
  fields.List(compilation.messages, fields);
  fields.List(compilation.diagnostics, [&](auto& diagnostic) {
    fields(diagnostic.severity);
    fields(diagnostic.location.file);
    fields(diagnostic.location.line);
    fields(diagnostic.location.column);
    fields(diagnostic.message);
    fields(diagnostic.flag);
    fields(diagnostic.length);
  });
  fields(compilation.text);
  fields(compilation.binary);
}

struct FieldWriter {
  void operator()(llvm::StringRef field) { (bytes += std::to_string(field.size()) + ":") += field; }
  void operator()(const std::vector<uint32_t>& words) { (*this)(BytesOf(words)); }
  template <typename T>
    requires kIsNumber<T>
  void operator()(T number) {
    (*this)(std::to_string(static_cast<uint64_t>(number)));
  }

  void List(const auto& list, auto&& each) {
    (*this)(list.size());
    for (const auto& element : list) each(element);
  }

  std::string bytes;
};

struct FieldReader {
  llvm::StringRef Next() {
    size_t size = 0;
    ok = ok && !rest.consumeInteger(10, size) && rest.consume_front(":") && size <= rest.size();
    if (!ok) return {};
    const llvm::StringRef field = rest.take_front(size);
    rest = rest.drop_front(size);
    return field;
  }

  void operator()(std::string& field) { field = Next(); }
  void operator()(std::vector<uint32_t>& words) {
    const llvm::StringRef field = Next();
    words.resize(field.size() / sizeof(uint32_t));
    if (!words.empty()) std::memcpy(words.data(), field.data(), BytesOf(words).size());
  }
  template <typename T>
    requires kIsNumber<T>
  void operator()(T& number) {
    uint64_t value = 0;
    ok = !Next().getAsInteger(10, value);
    number = static_cast<T>(value);
  }

  void List(auto& list, auto&& each) {
    size_t count = 0;
    for ((*this)(count); ok && count > 0; --count) each(list.emplace_back());
  }

  llvm::StringRef rest;
  bool ok = true;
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

  FieldReader fields = {.rest = body};
  std::vector<std::string> lookups;
  fields.List(lookups, fields);
  Compilation compilation = {.lookups = {lookups.begin(), lookups.end()}};
  if (fields.Next() != sources.Fingerprint(compilation.lookups)) return std::nullopt;
  Transfer(fields, compilation);
  if (!fields.ok) return std::nullopt;
  return compilation;
}

llvm::Error Cache::Store(llvm::StringRef key, const Compilation& compilation,
                         Sources& sources) const {
  FieldWriter fields;
  fields.List(compilation.lookups, fields);
  fields(sources.Fingerprint(compilation.lookups));
  Transfer(fields, compilation);

  const std::string path = PathOf(key);
  (void)llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
  return WriteFile(path, Digest(fields.bytes) + "\n" + fields.bytes);
}

llvm::Expected<std::string> IdentifyBuild() {
  const std::string path =
      llvm::sys::fs::getMainExecutable("weft", reinterpret_cast<void*>(&IdentifyBuild));
  const auto program =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!program) return llvm::createFileError(path, program.getError());
  return Digest((*program)->getBuffer()) + spvSoftwareVersionString();
}

}  // namespace weft::driver
