// A SPIR-V module as lists of instructions, one per section of the logical layout.

#ifndef PIPELINE_SPIRV_MODULE_H_
#define PIPELINE_SPIRV_MODULE_H_

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::spirv {

using Id = uint32_t;  // 0 is no id

// Enough for most names, and an instruction then fills one line of the cache.
inline constexpr unsigned kInlineWords = 8;

// The words of an instruction. Modules move many, and LLVM's own move is a call that may throw, so
// that a growing std::vector would copy instead.
class OperandWords : public llvm::SmallVector<uint32_t, kInlineWords> {
 public:
  using SmallVector::SmallVector;
  using SmallVector::operator=;

  OperandWords() = default;
  OperandWords(const OperandWords&) = default;
  OperandWords(OperandWords&& other) noexcept { Take(other); }
  OperandWords& operator=(const OperandWords&) = default;
  OperandWords& operator=(OperandWords&& other) noexcept {
    if (this == &other) return *this;
    if (!isSmall()) std::free(BeginX);
    Take(other);
    return *this;
  }
  ~OperandWords() = default;

 private:
  void Take(OperandWords& other) {
    std::memcpy(getFirstEl(), other.getFirstEl(), kInlineWords * sizeof(uint32_t));
    BeginX = other.isSmall() ? getFirstEl() : std::exchange(other.BeginX, other.getFirstEl());
    Size = std::exchange(other.Size, 0);
    Capacity = std::exchange(other.Capacity, kInlineWords);
  }
};

struct Instruction {
  spv::Op opcode = spv::Op::OpNop;
  Id type = 0;
  Id result = 0;
  OperandWords operands;  // the words after the result

  bool operator==(const Instruction&) const = default;
};

enum class Section : uint8_t {
  kCapabilities,
  kExtensions,
  kImports,
  kMemoryModel,
  kEntryPoints,
  kExecutionModes,
  kSources,  // OpString, OpSource and their kin
  kNames,
  kAnnotations,
  kGlobals,    // types, constants and variables, each after what it uses
  kFunctions,  // from each OpFunction to its OpFunctionEnd, declarations first
};
inline constexpr size_t kSectionCount = static_cast<size_t>(Section::kFunctions) + 1;

struct Module {
  uint32_t version = 0x00010000;  // as in the header
  Id bound = 1;
  std::array<std::vector<Instruction>, kSectionCount> sections;

  Id NewId() { return bound++; }
  std::vector<Instruction>& operator[](Section section) {
    return sections[static_cast<size_t>(section)];
  }
  const std::vector<Instruction>& operator[](Section section) const {
    return sections[static_cast<size_t>(section)];
  }
  bool operator==(const Module&) const = default;
};

}  // namespace weft::spirv

// Otherwise these would take the words for one element.
namespace llvm {
ArrayRef(const weft::spirv::OperandWords&) -> ArrayRef<uint32_t>;
MutableArrayRef(weft::spirv::OperandWords&) -> MutableArrayRef<uint32_t>;
}  // namespace llvm

#endif  // PIPELINE_SPIRV_MODULE_H_
