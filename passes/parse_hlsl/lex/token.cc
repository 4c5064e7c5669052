#include "passes/parse_hlsl/lex/token.h"

#include <iterator>
#include <string_view>
#include <utility>

#include "llvm/Support/xxhash.h"

namespace weft::hlsl {
namespace {

// clang-format off
constexpr std::string_view kSpellings[] = {
    "end of file", "identifier", "number", "string", "character",

    "(", ")", "[", "]", "{", "}",
    ".", ",", ":", "::", ";", "?", "#", "...",
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "<<=", ">>=", "=",
    "<", ">", "<=", ">=", "==", "!=",
    "&&", "||", "!", "~", "++", "--", "->",

    "break", "case", "cbuffer", "class", "continue", "default", "discard", "do", "else", "enum",
    "false", "for", "if", "interface", "namespace", "operator", "return", "sizeof",
    "_Static_assert", "struct", "switch", "tbuffer", "template", "this", "true", "typedef",
    "typename", "using", "while",
};
// clang-format on
static_assert(std::size(kSpellings) == static_cast<size_t>(Tok::kWhile) + 1);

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

NameTable::NameTable() : names_(512) {
  for (auto i = static_cast<size_t>(Tok::kBreak); i < std::size(kSpellings); ++i) {
    Intern(kSpellings[i]).keyword = static_cast<Tok>(i);
  }
  Intern("static_assert").keyword = Tok::kStaticAssert;
  for (const auto& [text, qualifier] : kQualifiers) Intern(text).qualifier = qualifier;
}

Name& NameTable::Intern(llvm::StringRef text) {
  const auto [entry, is_new] = names_.try_emplace(text);
  if (is_new) entry->second = {entry->first(), llvm::xxh3_64bits(text)};
  return entry->second;
}

std::vector<llvm::StringRef> NameTable::Keywords() const {
  std::vector<llvm::StringRef> words;
  for (const auto& [text, name] : names_) {
    if (name.keyword != Tok::kIdentifier || name.qualifier != Qualifier::kNone) {
      words.push_back(text);
    }
  }
  return words;
}

llvm::StringRef Spelling(Tok kind) { return kSpellings[static_cast<size_t>(kind)]; }

}  // namespace weft::hlsl
