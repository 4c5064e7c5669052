// Sixteen bytes of text, tested at once. A loop over single bytes ends at a place that the
// processor cannot foresee, which costs more than the bytes do.

#ifndef PASSES_PARSE_HLSL_LEX_BYTE_BLOCK_H_
#define PASSES_PARSE_HLSL_LEX_BYTE_BLOCK_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace weft::hlsl {

class ByteBlock {
 public:
  static constexpr size_t kSize = 16;
  // A bit for each byte, from the lowest up.
  using Set = uint16_t;

  // All of them must be there.
  explicit ByteBlock(const char* text) { std::memcpy(&bytes_, text, kSize); }

  template <char... kAny>
  Set Where() const {
    return SetOf(((bytes_ == static_cast<uint8_t>(kAny)) | ...));
  }
  // A zero counts as none.
  template <char... kAny>
  Set WhereOrNoAscii() const {
    return SetOf((std::bit_cast<SignedBytes>(bytes_) <= 0) |
                 ((bytes_ == static_cast<uint8_t>(kAny)) | ...));
  }
  Set WhereDigit() const { return SetOf(static_cast<Bytes>(bytes_ - '0') < 10); }
  Set WhereInWord() const {
    return SetOf((static_cast<Bytes>((bytes_ | 32) - 'a') < 26) |
                 (static_cast<Bytes>(bytes_ - '0') < 10) | (bytes_ == '_'));
  }
  // With zeros after the first `count`.
  std::array<uint64_t, 2> Front(uint8_t count) const {
    constexpr Bytes kIndexes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return std::bit_cast<std::array<uint64_t, 2>>(bytes_ & std::bit_cast<Bytes>(kIndexes < count));
  }

 private:
  using Bytes [[gnu::vector_size(kSize)]] = uint8_t;
  using SignedBytes [[gnu::vector_size(kSize)]] = int8_t;
  using Bits [[clang::ext_vector_type(kSize)]] = bool;

  static Set SetOf(auto tests) { return std::bit_cast<Set>(__builtin_convertvector(tests, Bits)); }

  Bytes bytes_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_BYTE_BLOCK_H_
