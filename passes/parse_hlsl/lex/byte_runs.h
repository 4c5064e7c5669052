// Cuts 64 bytes of text, without a branch, into the runs that nearly always are its tokens: a word,
// a number, a bracket, or signs that touch each other.
//
//   x[i]+=-1.5*a.b;      x [ i ] +=- 1.5 * a . b ;
//
// A run that is spelled like one token is that token wherever it stands, but for a number that ends
// like an exponent. To that end no run counts that touches or follows a quote, a backslash or the
// like.

#ifndef PASSES_PARSE_HLSL_LEX_BYTE_RUNS_H_
#define PASSES_PARSE_HLSL_LEX_BYTE_RUNS_H_

#include <cstddef>
#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/byte_block.h"

namespace weft::hlsl {

class ByteRuns {
 public:
  static constexpr size_t kSize = 64;

  // All of the bytes must be there, and the first must not be inside a token.
  explicit ByteRuns(const char* text) : text_(text) {
    uint64_t word = 0;
    uint64_t digit = 0;
    uint64_t period = 0;
    uint64_t blank = 0;
    uint64_t alone = 0;
    uint64_t doubt = 0;
#pragma clang loop unroll(full)
    for (size_t i = 0; i < kSize; i += ByteBlock::kSize) {
      const ByteBlock block(text + i);
      word |= uint64_t{block.WhereInWord()} << i;
      digit |= uint64_t{block.WhereDigit()} << i;
      period |= uint64_t{block.Where<'.'>()} << i;
      blank |= uint64_t{block.Where<' ', '\t', '\n'>()} << i;
      alone |= uint64_t{block.Where<'(', ')', '[', ']', '{', '}', ',', ';'>()} << i;
      doubt |= uint64_t{block.WhereOrNoAscii<'\\', '?', '$', '"', '\''>()} << i;
    }
    const uint64_t fraction = period & digit >> 1;
    word |= fraction;
    // From the start of each number, the carry runs through all its periods.
    const uint64_t number = (digit | fraction) & ~(word << 1);
    word |= (((word | period) + number) ^ period) & period;

    const uint64_t sign = ~(word | blank | alone);
    const uint64_t goes_on = (word & word << 1) | (sign & sign << 1);
    starts_ = ~blank & ~goes_on;
    ends_ = ~blank << 1 & ~goes_on & (doubt - 1) & ~doubt;
  }

  bool empty() const { return ends_ == 0; }
  llvm::StringRef front() const {
    const size_t start = __builtin_ctzll(starts_);
    return {text_ + start, __builtin_ctzll(ends_) - start};
  }
  void PopFront() {
    starts_ &= starts_ - 1;
    ends_ &= ends_ - 1;
  }

 private:
  const char* text_;
  uint64_t starts_;
  uint64_t ends_;  // a bit for the byte after each run
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_BYTE_RUNS_H_
