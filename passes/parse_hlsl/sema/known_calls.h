// Remembers which form of a built-in a call has meant. Headers call `saturate(float)` and
// `dot(float3, float3)` hundreds of times, and to deduce that again is half the work of a call.

#ifndef PASSES_PARSE_HLSL_SEMA_KNOWN_CALLS_H_
#define PASSES_PARSE_HLSL_SEMA_KNOWN_CALLS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "passes/parse_hlsl/builtins/builtins.h"

namespace weft::hlsl {

class KnownCalls {
 public:
  static constexpr size_t kMaxArguments = 4;

  // All that decides the form.
  struct Call {
    const char* name = nullptr;  // interned, or a literal
    const Type* owner = nullptr;
    std::array<const Type*, kMaxArguments> arguments = {};

    bool operator==(const Call&) const = default;
  };

  // Null if it is not known, or has been forgotten for another call.
  const BuiltinSignature* Find(const Call& call) const {
    const Entry& entry = entries_[SlotOf(call)];
    return entry.call == call ? entry.signature : nullptr;
  }
  void Add(const Call& call, const BuiltinSignature& signature) {
    entries_[SlotOf(call)] = {call, &signature};
  }

 private:
  static constexpr unsigned kSlotBits = 9;

  struct Entry {
    Call call;
    const BuiltinSignature* signature = nullptr;
  };

  static size_t SlotOf(const Call& call) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    uint64_t sum = reinterpret_cast<uintptr_t>(call.name) ^ reinterpret_cast<uintptr_t>(call.owner);
    for (const Type* type : call.arguments) sum = sum * 31 + reinterpret_cast<uintptr_t>(type);
    return sum * kGoldenRatio >> (64 - kSlotBits);
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1 << kSlotBits);
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_KNOWN_CALLS_H_
