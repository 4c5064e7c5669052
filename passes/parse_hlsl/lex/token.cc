#include "passes/parse_hlsl/lex/token.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "llvm/Support/xxhash.h"

namespace weft::hlsl {
namespace {

constexpr std::pair<std::string_view, Qualifier> kQualifiers[] = {
    {"static", Qualifier::kStatic},
    {"groupshared", Qualifier::kGroupshared},
    {"extern", Qualifier::kIgnored},
    {"inline", Qualifier::kIgnored},
    {"shared", Qualifier::kIgnored},
    {"volatile", Qualifier::kIgnored},
    {"center", Qualifier::kIgnored},
    {"unsigned", Qualifier::kUnsigned},
    {"signed", Qualifier::kSigned},
    {"const", Qualifier::kConst},
    {"constexpr", Qualifier::kConst},
    {"row_major", Qualifier::kRowMajor},
    {"column_major", Qualifier::kColumnMajor},
    {"snorm", Qualifier::kSnorm},
    {"unorm", Qualifier::kUnorm},
    {"globallycoherent", Qualifier::kCoherent},
    {"reordercoherent", Qualifier::kCoherent},
    {"in", Qualifier::kIn},
    {"out", Qualifier::kOut},
    {"inout", Qualifier::kInOut},
    {"linear", Qualifier::kRecorded},
    {"centroid", Qualifier::kRecorded},
    {"nointerpolation", Qualifier::kRecorded},
    {"noperspective", Qualifier::kRecorded},
    {"sample", Qualifier::kRecorded},
    {"precise", Qualifier::kRecorded},
    {"uniform", Qualifier::kRecorded},
    {"export", Qualifier::kRecorded},
    {"point", Qualifier::kRecorded},
    {"line", Qualifier::kRecorded},
    {"triangle", Qualifier::kRecorded},
    {"lineadj", Qualifier::kRecorded},
    {"triangleadj", Qualifier::kRecorded},
    {"vertices", Qualifier::kRecorded},
    {"indices", Qualifier::kRecorded},
    {"primitives", Qualifier::kRecorded},
    {"payload", Qualifier::kRecorded},
};

}  // namespace

NameTable::NameTable() : slots_(2048) {
  for (auto i = static_cast<size_t>(Tok::kBreak); i < std::size(kSpellings); ++i) {
    Intern(kSpellings[i]).keyword = static_cast<Tok>(i);
  }
  Intern("static_assert").keyword = Tok::kStaticAssert;
  for (const auto& [text, qualifier] : kQualifiers) Intern(text).qualifier = qualifier;
}

Name& NameTable::Intern(llvm::StringRef text) {
  if (text.size() >= ByteBlock::kSize) return Intern(text, {llvm::xxh3_64bits(text), UINT64_MAX});
  char padded[ByteBlock::kSize] = {};
  std::ranges::copy(text, padded);
  return Intern(text, KeyOfShort(text, ByteBlock(padded)));
}

Name& NameTable::Add(llvm::StringRef text, Name::Key key) {
  if (2 * size_ == slots_.size()) {
    for (Name* name : std::exchange(slots_, std::vector<Name*>(8 * slots_.size()))) {
      if (name != nullptr) SlotOf(name->text, name->key) = name;
    }
  }
  Name* name = new (memory_) Name{.key = key, .number = size_++};
  if (text.size() < ByteBlock::kSize) {
    name->text = {reinterpret_cast<const char*>(name->key.data()), text.size()};
    name->digest = llvm::xxh3_64bits(text);
  } else {
    name->text = text.copy(memory_);
    name->digest = key[0];
  }
  return *(SlotOf(text, key) = name);
}

std::vector<llvm::StringRef> NameTable::Keywords() const {
  std::vector<llvm::StringRef> words;
  for (const Name* name : slots_) {
    if (name != nullptr &&
        (name->keyword != Tok::kIdentifier || name->qualifier != Qualifier::kNone)) {
      words.push_back(name->text);
    }
  }
  return words;
}

llvm::StringRef Spelling(Tok kind) { return kSpellings[static_cast<size_t>(kind)]; }

}  // namespace weft::hlsl
