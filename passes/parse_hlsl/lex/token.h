// The tokens that the preprocessor hands to the parser.

#ifndef PASSES_PARSE_HLSL_LEX_TOKEN_H_
#define PASSES_PARSE_HLSL_LEX_TOKEN_H_

#include <array>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "passes/parse_hlsl/lex/byte_block.h"

namespace weft::hlsl {

// Clang's encoding of a place in a file or a macro expansion; see Sources::Locate.
enum class Position : uint32_t { kNone = 0 };

// From the first character of some tokens to just after the last; see Sources::Measure.
struct SourceRange {
  Position begin = Position::kNone;
  Position end = Position::kNone;
};

// clang-format off
enum class Tok : uint8_t {
  kEnd, kIdentifier, kNumber, kString, kCharacter,

  kLeftParen, kRightParen, kLeftSquare, kRightSquare, kLeftBrace, kRightBrace,
  kPeriod, kComma, kColon, kColonColon, kSemicolon, kQuestion, kHash, kEllipsis,
  kPlus, kMinus, kStar, kSlash, kPercent, kAmp, kPipe, kCaret, kLessLess, kGreaterGreater,
  kPlusEqual, kMinusEqual, kStarEqual, kSlashEqual, kPercentEqual, kAmpEqual, kPipeEqual,
  kCaretEqual, kLessLessEqual, kGreaterGreaterEqual, kEqual,
  kLess, kGreater, kLessEqual, kGreaterEqual, kEqualEqual, kExclaimEqual,
  kAmpAmp, kPipePipe, kExclaim, kTilde, kPlusPlus, kMinusMinus, kArrow,

  kBreak, kCase, kCbuffer, kClass, kContinue, kDefault, kDiscard, kDo, kElse, kEnum, kFalse, kFor,
  kIf, kInterface, kNamespace, kOperator, kReturn, kSizeof, kStaticAssert, kStruct, kSwitch,
  kTbuffer, kTemplate, kThis, kTrue, kTypedef, kTypename, kUsing, kWhile,
};
// clang-format on

// clang-format off
inline constexpr std::string_view kSpellings[] = {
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

// Words that qualify a declaration. They are names anywhere else: `float sample;` is legal.
// clang-format off
enum class Qualifier : uint8_t {
  kNone,
  kStatic, kGroupshared, kIgnored, kUnsigned, kSigned,
  kConst, kRowMajor, kColumnMajor, kSnorm, kUnorm, kCoherent,
  kIn, kOut, kInOut,
  kRecorded,  // travels to the IR as an attribute of its own name
};
// clang-format on

// An interned word or literal: equal texts are one Name.
struct Name {
  // A short text's bytes with its length in the last, so that it is compared in two steps. A long
  // text's is its digest.
  using Key = std::array<uint64_t, 2>;

  Key key = {};
  llvm::StringRef text;
  uint64_t digest = 0;  // of the text
  uint32_t number = 0;  // in its table, from 1; for arrays that stand in for maps
  Tok keyword = Tok::kIdentifier;
  Qualifier qualifier = Qualifier::kNone;
};

inline constexpr Name kNoName;

class NameTable {
 public:
  NameTable();
  const Name* Get(llvm::StringRef text) { return &Intern(text); }
  // Quicker, for a text from whose start a whole ByteBlock can be read.
  const Name* GetPadded(llvm::StringRef text) {
    if (text.size() >= ByteBlock::kSize) return Get(text);
    return &Intern(text, KeyOfShort(text, ByteBlock(text.data())));
  }
  // The keywords and qualifiers, in no order.
  std::vector<llvm::StringRef> Keywords() const;
  // Greater than every name's number.
  size_t size() const { return size_; }

 private:
  static Name::Key KeyOfShort(llvm::StringRef text, ByteBlock start) {
    const auto [low, high] = start.Front(text.size());
    return {low, high | uint64_t{text.size()} << 56};
  }
  Name& Intern(llvm::StringRef text);
  Name& Intern(llvm::StringRef text, Name::Key key) {
    Name* known = SlotOf(text, key);
    return known != nullptr ? *known : Add(text, key);
  }
  Name& Add(llvm::StringRef text, Name::Key key);
  Name*& SlotOf(llvm::StringRef text, Name::Key key) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const uint64_t mixed = (key[0] ^ key[0] >> 29) * kGoldenRatio + key[1];
    for (size_t i = (mixed ^ mixed >> 32) * kGoldenRatio >> 32;; ++i) {
      Name*& slot = slots_[i & (slots_.size() - 1)];
      if (slot == nullptr) return slot;
      if (((slot->key[0] ^ key[0]) | (slot->key[1] ^ key[1])) != 0) continue;
      if (text.size() < ByteBlock::kSize || slot->text == text) return slot;
    }
  }

  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 14> memory_;
  std::vector<Name*> slots_;  // a power of two of them, of which at most half are in use
  uint32_t size_ = 1;
};

struct Token {
  Tok kind = Tok::kEnd;
  // `>>` comes as two `>`, since it may close two templates; this marks the first.
  bool is_half_shift : 1 = false;
  // The orientation that `#pragma pack_matrix` or the options give here.
  bool row_major : 1 = false;
  uint16_t length = 0;  // in bytes of source; a longer string counts as the longest
  Position position = Position::kNone;
  const Name* name = nullptr;  // a word, a number's spelling, or a string's or character's value

  // For loops over all tokens, in which a branch on the name would be a guess each time.
  const Name& name_or_none() const {
    return *(__builtin_unpredictable(name != nullptr) ? name : &kNoName);
  }
  SourceRange range() const {
    return {position, static_cast<Position>(static_cast<uint32_t>(position) + length)};
  }
};
static_assert(sizeof(Token) == 16);

// Field by field. To copy a token that was just built would wait until its parts are in memory.
inline void Append(std::vector<Token>& tokens, const Token& token) {
  Token& last = tokens.emplace_back();
  last.kind = token.kind;
  last.is_half_shift = token.is_half_shift;
  last.row_major = token.row_major;
  last.length = token.length;
  last.position = token.position;
  last.name = token.name;
}

// Of its position, only whether it is a macro's counts: some warnings spare those.
inline uint64_t DigestOf(const Token& token) {
  const uint64_t form = static_cast<uint64_t>(token.kind) << 3 |
                        uint64_t{token.is_half_shift} << 2 | uint64_t{token.row_major} << 1 |
                        static_cast<uint64_t>(token.position) >> 31;
  return form + token.name_or_none().digest;
}

// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
inline int DepthChange(Tok kind) {
  static constexpr auto kChanges = [] {
    std::array<int8_t, std::size(kSpellings)> changes = {};
    for (const Tok open : {Tok::kLeftParen, Tok::kLeftSquare, Tok::kLeftBrace}) {
      changes[static_cast<size_t>(open)] = 1;
      changes[static_cast<size_t>(open) + 1] = -1;
    }
    return changes;
  }();
  return kChanges[static_cast<size_t>(kind)];
}

// How a punctuator or keyword is written.
llvm::StringRef Spelling(Tok kind);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_TOKEN_H_
