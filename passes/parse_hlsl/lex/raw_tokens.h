// The tokens of a text as it stands: with its comments and directives, and with no macro expanded.

#ifndef PASSES_PARSE_HLSL_LEX_RAW_TOKENS_H_
#define PASSES_PARSE_HLSL_LEX_RAW_TOKENS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace weft::hlsl {

struct RawToken {
  enum class Kind : uint8_t { kWord, kNumber, kString, kComment, kPunctuator };

  Kind kind;
  bool starts_line;   // and does not continue one that ends in a backslash
  bool in_directive;  // its `#` included
  unsigned offset;
  llvm::StringRef text;

  unsigned end() const { return offset + text.size(); }
};

// Any text has tokens. They refer to it.
std::vector<RawToken> RawTokens(const std::string& text);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_RAW_TOKENS_H_
