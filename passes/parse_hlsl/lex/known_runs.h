// The runs of text that were lately found to be one token each; see byte_runs.h. To take one again
// needs no branch that depends on what it is, and the processor's wrong guesses at such branches
// would cost more than all else in reading.

#ifndef PASSES_PARSE_HLSL_LEX_KNOWN_RUNS_H_
#define PASSES_PARSE_HLSL_LEX_KNOWN_RUNS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "passes/parse_hlsl/lex/byte_runs.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

class KnownRuns {
 public:
  static constexpr size_t kKeyBytes = 16;

  // A run's first bytes, and zeros after its end.
  struct Key {
    uint64_t low = 0;
    uint64_t high = 0;
  };

  struct alignas(32) Entry {
    Key key;
    const Name* name = nullptr;
    uint32_t name_number = 0;
    Tok kind = Tok::kEnd;

    bool Is(Key other) const { return ((key.low ^ other.low) | (key.high ^ other.high)) == 0; }
  };

  // kKeyBytes must be there to read.
  static Key KeyOf(llvm::StringRef run) {
    static constexpr auto kMasks = [] {
      std::array<Key, ByteRuns::kSize> masks = {};
      for (size_t length = 0; length < masks.size(); ++length) {
        for (size_t i = 0; i < length && i < kKeyBytes; ++i) {
          (i < 8 ? masks[length].low : masks[length].high) |= uint64_t{0xFF} << i % 8 * 8;
        }
      }
      return masks;
    }();
    using llvm::support::endian::read64le;
    const Key& mask = kMasks[run.size()];
    return {read64le(run.data()) & mask.low, read64le(run.data() + 8) & mask.high};
  }

  // Where the run is if it is known.
  const Entry& EntryOf(Key key) const { return entries_[SlotOf(key)]; }

  // It takes the place of another. A key cannot tell longer runs apart, so they stay unknown.
  void Add(llvm::StringRef run, const Token& token) {
    if (run.size() >= kKeyBytes) return;
    const Key key = KeyOf(run);
    entries_[SlotOf(key)] = {key, token.name, token.name_or_none().number, token.kind};
  }

 private:
  static constexpr unsigned kSlotBits = 11;

  static size_t SlotOf(Key key) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return (key.low + 9 * key.high) * kGoldenRatio >> (64 - kSlotBits);
  }

  std::array<Entry, 1 << kSlotBits> entries_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_KNOWN_RUNS_H_
