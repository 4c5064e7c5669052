#include "tools/driver/cache.h"

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "tools/driver/outputs.h"

namespace weft::driver {
namespace {

// An entry is fields of the form "LENGTH:BYTES": the lookups, their fingerprint,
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

std::optional<Compilation> FindCompilation(CacheFolder& cache, llvm::StringRef key,
                                           Sources& sources) {
  const Memo::Entry entry = cache.Find(Memo::KeyOf(key));
  if (entry == nullptr) return std::nullopt;
  FieldReader fields = {.rest = *entry};
  std::vector<std::string> lookups;
  fields.List(lookups, fields);
  Compilation compilation = {.lookups = {lookups.begin(), lookups.end()}};
  if (fields.Next() != sources.Fingerprint(compilation.lookups)) return std::nullopt;
  Transfer(fields, compilation);
  if (!fields.ok) return std::nullopt;
  return compilation;
}

void StoreCompilation(CacheFolder& cache, llvm::StringRef key, const Compilation& compilation,
                      Sources& sources) {
  FieldWriter fields;
  fields.List(compilation.lookups, fields);
  fields(sources.Fingerprint(compilation.lookups));
  Transfer(fields, compilation);
  cache.Store(Memo::KeyOf(key), fields.bytes);
}

}  // namespace weft::driver
