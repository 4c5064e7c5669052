#include "passes/parse_hlsl/lex/plain_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/lex/byte_block.h"
#include "passes/parse_hlsl/lex/byte_runs.h"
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

bool EndsLikeExponent(const Token& token) {
  return token.kind == Tok::kNumber &&
         llvm::is_contained({'e', 'p'}, llvm::toLower(token.name->text.back()));
}

struct Reader {
  // Each of these gives the place to go on from, or null to stop.

  const char* ReadRuns(const char* start) {
    if (!HasBytes(ByteRuns::kSize + KnownRuns::kKeyBytes, start)) return ReadOne(start);
    ByteRuns runs(start);
    if (runs.empty()) return ReadOne(start);
    while (true) {
      TakeKnown(runs);
      if (runs.empty()) return taken;
      const llvm::StringRef run = runs.front();
      const size_t count = tokens.size();
      if (const char* next = ReadOne(run.begin()); next != run.end()) return next;
      // A comment gives no token, and an alias one from elsewhere.
      if (tokens.size() > count && tokens.back().position == PositionOf(run.begin()) &&
          !EndsLikeExponent(tokens.back())) {
        words.Cover(tokens.back().name_or_none());
        known.Add(run, tokens.back());
      }
      runs.PopFront();
      if (runs.empty()) return run.end();
    }
  }

  // A token or a comment.
  const char* ReadOne(const char* start) {
    while (TraitsOf(*start).is_blank && HasBytes(ByteBlock::kSize, start)) {
      start += std::countr_one(ByteBlock(start).Where<' ', '\t', '\n'>());
    }
    // The last few bytes of a file are left to Clang.
    if (!HasBytes(ByteBlock::kSize, start)) return nullptr;
    const Traits traits = TraitsOf(*start);
    Token token = {.row_major = first.row_major, .position = PositionOf(start)};
    const char* end = nullptr;
    if (traits.is_digit || (*start == '.' && TraitsOf(start[1]).is_digit)) {
      if ((end = EndOfNumber(start)) == nullptr) return nullptr;
      token.kind = Tok::kNumber;
      token.name = words.names().GetPadded({start, static_cast<size_t>(end - start)});
    } else if (traits.is_in_word) {
      if ((end = EndOfLongWord(start)) == nullptr) return nullptr;
      token.name = words.names().GetPadded({start, static_cast<size_t>(end - start)});
      if (!words.IsPlain(*token.name)) {
        Token alias = token;
        return expand(alias) ? Add(alias, end) : nullptr;
      }
      token.kind = token.name->keyword;
    } else if (*start == '/' && (start[1] == '/' || start[1] == '*')) {
      return (start[1] == '/' ? EndOfLineComment : EndOfBlockComment)(start, text.end());
    } else if (traits.stands_alone) {
      token.kind = traits.alone;
      end = start + 1;
    } else if ((end = EndOfOperator(start, token.kind)) == nullptr) {
      return nullptr;
    }
    token.length = static_cast<uint16_t>(std::min<size_t>(end - start, UINT16_MAX));
    return Add(token, end);
  }

  const char* Add(const Token& token, const char* end) {
    Append(tokens, token);
    return taken = end;
  }

  // Up to the first run that is not known, or names a macro. By itself, so that all stays in
  // registers.
  [[gnu::noinline]] void TakeKnown(ByteRuns& all) {
    ByteRuns runs = all;
    const KnownRuns& table = known;
    const Words::Covered covered = words.covered();
    const bool row_major = first.row_major;
    const uint32_t shift =
        static_cast<uint32_t>(first.position) - reinterpret_cast<uintptr_t>(text.begin());
    std::vector<Token>& out = tokens;
    const char* end = taken;
    for (; !runs.empty(); runs.PopFront()) {
      const llvm::StringRef run = runs.front();
      const KnownRuns::Key key = KnownRuns::KeyOf(run);
      const KnownRuns::Entry& entry = table.EntryOf(key);
      if (!entry.Is(key) || !covered.IsPlain(entry.name_number)) break;
      const auto position = static_cast<Position>(shift + reinterpret_cast<uintptr_t>(run.begin()));
      Append(out, {entry.kind, false, row_major, static_cast<uint16_t>(run.size()), position,
                   entry.name});
      end = run.end();
    }
    taken = end;
    all = runs;
  }

  const char* EndOfLongWord(const char* start) const {
    const char* end = start;
    for (size_t length = ByteBlock::kSize; length == ByteBlock::kSize && HasBytes(length, end);
         end += length) {
      length = std::countr_one(ByteBlock(end).WhereInWord());
    }
    return EndOfWord(end - 1);
  }

  Position PositionOf(const char* start) const {
    return Position{static_cast<uint32_t>(first.position) +
                    static_cast<uint32_t>(start - text.begin())};
  }

  bool HasBytes(size_t count, const char* start) const {
    return static_cast<size_t>(text.end() - start) >= count;
  }

  llvm::StringRef text;
  Token first;
  Words& words;
  KnownRuns& known;
  llvm::function_ref<bool(Token&)> expand;
  std::vector<Token>& tokens;
  const char* taken = text.begin();  // the end of the last token
};

}  // namespace

size_t ReadPlainText(llvm::StringRef text, const Token& first, Words& words, KnownRuns& known,
                     llvm::function_ref<bool(Token&)> expand, std::vector<Token>& tokens) {
  Reader reader = {text, first, words, known, expand, tokens};
  for (const char* start = text.begin(); start != nullptr;) start = reader.ReadRuns(start);
  return reader.taken - text.begin();
}

}  // namespace weft::hlsl
