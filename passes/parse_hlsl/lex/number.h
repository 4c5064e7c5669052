// Numeric literals. Clang's parser for them would take 1 for an int and 1.xx for an error.

#ifndef PASSES_PARSE_HLSL_LEX_NUMBER_H_
#define PASSES_PARSE_HLSL_LEX_NUMBER_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"

namespace weft::hlsl {

struct Number {
  enum class Suffix : uint8_t { kNone, kUnsigned, kLong, kUnsignedLong, kHalf, kFloat };

  bool is_float = false;
  bool is_decimal = true;
  bool is_long_long = false;  // `ll` rather than `l`
  Suffix suffix = Suffix::kNone;
  uint64_t integer = 0;
  double real = 0;
};

// Gives nothing for a malformed literal, or an integer beyond 64 bits.
std::optional<Number> ParseNumber(llvm::StringRef spelling);

// The preprocessor takes `1.0f.xxx` for one number. This gives the length of `1.0f`.
size_t LengthBeforeSwizzle(llvm::StringRef spelling);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_NUMBER_H_
