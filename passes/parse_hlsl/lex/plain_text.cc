#include "passes/parse_hlsl/lex/plain_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/lex/byte_block.h"
#include "passes/parse_hlsl/lex/inactive_text.h"

namespace weft::hlsl {
namespace {

// What a byte may begin or go on with.
struct Traits {
  bool is_blank : 1 = false;
  bool is_in_word : 1 = false;
  bool is_digit : 1 = false;
  bool stands_alone : 1 = false;         // a bracket, a comma or a semicolon
  bool may_extend_word : 1 = false;      // as in `L"`, `a$b` and a spliced line
  bool may_extend_operator : 1 = false;  // as in `>>=`, `.*` and `<<<<<<<`
  Tok alone = Tok::kEnd;
  Tok doubled = Tok::kEnd;
  Tok before_equal = Tok::kEnd;
};

constexpr std::array<Traits, 256> kTraits = [] {
  std::array<Traits, 256> traits = {};
  for (int c = 0; c < 256; ++c) {
    const auto is_in = [&](std::string_view set) { return set.find(c) != std::string_view::npos; };
    Traits& its = traits[c];
    its.is_blank = is_in(" \t\n");
    its.is_digit = c >= '0' && c <= '9';
    its.is_in_word = its.is_digit || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z');
    its.stands_alone = is_in("()[]{},;");
    its.may_extend_word = c >= 128 || is_in("\\?$\"'");
    its.may_extend_operator = is_in("\\?#=<>*|:./");
  }
  for (auto i = static_cast<size_t>(Tok::kLeftParen); i < static_cast<size_t>(Tok::kBreak); ++i) {
    const std::string_view text = kSpellings[i];
    Traits& its = traits[text[0]];
    if (text.size() == 1 && text != "#") its.alone = static_cast<Tok>(i);
    if (text.size() == 2 && text[1] == text[0] && text != ">>") its.doubled = static_cast<Tok>(i);
    if (text.size() == 2 && text[1] == '=') its.before_equal = static_cast<Tok>(i);
  }
  return traits;
}();

Traits TraitsOf(char c) { return kTraits[static_cast<uint8_t>(c)]; }

// The last few bytes of a file are left to Clang.
bool HasBlock(const char* start, llvm::StringRef text) {
  return static_cast<size_t>(text.end() - start) >= ByteBlock::kSize;
}

// Each of these gives the end of what begins at `start`, or null if Clang must decide that.

const char* EndOfLineComment(const char* start, const char* limit) {
  const auto* end = static_cast<const char*>(std::memchr(start, '\n', limit - start));
  if (end == nullptr) return nullptr;
  const llvm::StringRef line = TrimEnd({start, static_cast<size_t>(end - start)});
  return line.ends_with("\\") || line.ends_with(
                                     "?"
                                     "?/")
             ? nullptr
             : end;
}

const char* EndOfBlockComment(const char* start, const char* limit) {
  if (start[2] == '/') return nullptr;
  for (const char* at = start + 2;; ++at) {
    at = static_cast<const char*>(std::memchr(at, '/', limit - at));
    if (at == nullptr || at[-1] == '\n') return nullptr;
    if (at[-1] == '*') return at + 1;
    if (at[1] == '*') return nullptr;
  }
}

const char* EndOfWord(const char* start) {
  const char* end = start + 1;
  while (TraitsOf(*end).is_in_word) ++end;
  return TraitsOf(*end).may_extend_word ? nullptr : end;
}

const char* EndOfNumber(const char* start) {
  for (const char* end = start;;) {
    if ((end = EndOfWord(end)) == nullptr) return nullptr;
    const char last = llvm::toLower(end[-1]);
    const bool has_sign = *end == '+' || *end == '-';
    const bool has_swizzle = *end == '.' && (end[1] == 'x' || end[1] == 'r');
    if (has_swizzle || (has_sign && last == 'p')) return nullptr;
    if (*end != '.' && !(has_sign && last == 'e')) return end;
  }
}

const char* EndOfOperator(const char* start, Tok& kind) {
  const Traits first = TraitsOf(*start);
  if (first.alone == Tok::kEnd) return nullptr;  // as for the zero at the end
  const Tok pair = start[1] == '='        ? first.before_equal
                   : start[1] == start[0] ? first.doubled
                                          : Tok::kEnd;
  kind = pair != Tok::kEnd ? pair : first.alone;
  const char* end = start + (pair != Tok::kEnd ? 2 : 1);
  return TraitsOf(*end).may_extend_operator ? nullptr : end;
}

}  // namespace

size_t ReadPlainText(llvm::StringRef text, const Token& first, Words& words,
                     llvm::function_ref<bool(Token&)> expand, std::vector<Token>& tokens) {
  const char* taken = text.begin();
  for (const char* start = taken; start != nullptr;) {
    start += *start == ' ' ? 1 : 0;
    while (TraitsOf(*start).is_blank && HasBlock(start, text)) {
      start += std::countr_one(ByteBlock(start).Where<' ', '\t', '\n'>());
    }
    if (!HasBlock(start, text)) break;
    const Traits traits = TraitsOf(*start);
    Token token = first;
    token.position = Position{static_cast<uint32_t>(first.position) +
                              static_cast<uint32_t>(start - text.begin())};
    const char* end = nullptr;
    if (traits.stands_alone) {
      token.kind = traits.alone;
      end = start + 1;
    } else if (traits.is_digit || (*start == '.' && TraitsOf(start[1]).is_digit)) {
      if ((end = EndOfNumber(start)) == nullptr) break;
      token.kind = Tok::kNumber;
      token.name = words.names().GetPadded({start, static_cast<size_t>(end - start)});
    } else if (traits.is_in_word) {
      end = start + std::countr_one(ByteBlock(start).WhereInWord());
      if ((end = EndOfWord(end - 1)) == nullptr) break;
      token.name = words.names().GetPadded({start, static_cast<size_t>(end - start)});
      if (!words.IsPlain(*token.name)) {
        Token alias = token;
        if (!expand(alias)) break;
        tokens.push_back(alias);
        start = taken = end;
        continue;
      }
      token.kind = token.name->keyword;
    } else if (*start == '/' && (start[1] == '/' || start[1] == '*')) {
      start = (start[1] == '/' ? EndOfLineComment : EndOfBlockComment)(start, text.end());
      continue;
    } else if ((end = EndOfOperator(start, token.kind)) == nullptr) {
      break;
    }
    token.length = static_cast<uint16_t>(std::min<size_t>(end - start, UINT16_MAX));
    tokens.push_back(token);
    start = taken = end;
  }
  return taken - text.begin();
}

}  // namespace weft::hlsl
