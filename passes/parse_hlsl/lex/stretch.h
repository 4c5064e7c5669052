// What the preprocessor made of a stretch of one file, in a form that holds for any compilation in
// which the names that it read mean the same. It has the tokens, the macros that were defined, and
// the expansions that the tokens' positions refer to, so messages point where they would have.

#ifndef PASSES_PARSE_HLSL_LEX_STRETCH_H_
#define PASSES_PARSE_HLSL_LEX_STRETCH_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/lex/words.h"

namespace weft::hlsl {

// A `#define`, or without a macro an `#undef`.
struct MacroChange {
  const Name* name;
  const clang::MacroInfo* macro;
  clang::SourceLocation location;
};

// What happened between two offsets of a file.
struct LiveStretch {
  clang::FileID file;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t first_expansion = 0;  // among the source manager's entries
  uint32_t end_expansion = 0;
  uint64_t expanded_tokens = 0;  // as the limit counts them
  llvm::ArrayRef<Token> tokens;
  llvm::ArrayRef<Words::Read> reads;
  llvm::ArrayRef<MacroChange> changes;
};

// A view of the bytes that Pack() gave.
struct Stretch {
  // Texts count from 1.
  static constexpr uint32_t kNoText = 0;

  struct Summary {
    uint64_t expanded_tokens;
    uint64_t end;
  };

  // A place is an offset in the file, or with its top bit set, in the stretch's expansions.
  using Place = uint32_t;
  static constexpr Place kInExpansion = 1U << 31;  // as in Clang's locations

  // The true lengths of such tokens are apart.
  static constexpr uint16_t kLong = UINT8_MAX;
  struct LongToken {
    uint32_t index;
    uint32_t length;
  };

  struct PackedToken {
    Place place;
    uint32_t kind : 7;
    uint32_t is_half_shift : 1;
    uint32_t length : 8;  // at most kLong
    uint32_t text : 16;
  };
  static_assert(std::size(kSpellings) <= 1 << 7);

  struct Expansion {
    enum class Source : uint16_t {
      kPlace,  // `spelling` is one
      kMacro,  // it is an offset in the definition that the name `text` had before the stretch
      kText,   // `#` or `##` made `text`
    };
    enum class Form : uint16_t { kTokenRange, kCharacterRange, kArgument };

    Source source;
    Form form;
    uint32_t text;
    uint32_t spelling;
    Place start;
    Place end;
    uint32_t length;
  };

  struct Macro {
    enum Flag : uint32_t {
      kIsDefined = 1,
      kIsFunctionLike = 2,
      kHasC99Varargs = 4,
      kHasGnuVarargs = 8,
      kHasCommaPasting = 16,
    };

    Meaning meaning;
    uint32_t name;
    uint32_t flags;
    Place start;
    Place end;
    uint32_t parameter_count;  // these come first among its macro tokens
    uint32_t token_count;
  };

  struct MacroToken {
    uint16_t kind;  // as Clang has them
    uint16_t flags;
    Place place;
    uint32_t length;
    uint32_t text;
  };

  // Nothing if the stretch depends on more than this form can say.
  static std::optional<std::string> Pack(const LiveStretch& live, Words& words,
                                         const clang::SourceManager& manager);
  explicit Stretch(llvm::StringRef bytes);

  llvm::StringRef Text(uint32_t index) const {
    const uint32_t begin = text_ends[index - 1];
    return {characters.data() + begin, text_ends[index] - begin};
  }

  llvm::ArrayRef<Summary> summary;  // one
  llvm::ArrayRef<char> characters;  // and a ByteBlock's worth more
  llvm::ArrayRef<uint32_t> text_ends;
  llvm::ArrayRef<Meaning> meanings;  // the first texts are the names that were read
  llvm::ArrayRef<PackedToken> tokens;
  llvm::ArrayRef<LongToken> long_tokens;
  llvm::ArrayRef<Expansion> expansions;
  llvm::ArrayRef<Macro> macros;
  llvm::ArrayRef<MacroToken> macro_tokens;
};

// Does to the preprocessor what reading the stretch in `file` would, but for moving its lexer.
// `names` are the stretch's texts, with null for none, and `row_major` is for its tokens.
void Replay(const Stretch& stretch, llvm::ArrayRef<const Name*> names, clang::FileID file,
            bool row_major, clang::Preprocessor& preprocessor, Words& words,
            std::vector<Token>& tokens);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_STRETCH_H_
