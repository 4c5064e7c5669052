// Reading an instruction's words: which are ids, which are strings, and what the ids name.

#ifndef PIPELINE_SPIRV_OPERANDS_H_
#define PIPELINE_SPIRV_OPERANDS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/module.h"

namespace weft::spirv {

// The word for an enumerant or a mask.
template <typename Enum>
constexpr uint32_t Word(Enum value) {
  return static_cast<uint32_t>(value);
}

// An operand, or 0 if the instruction is too short to have it.
template <typename T = uint32_t>
T OperandAt(const Instruction& instruction, size_t index) {
  return static_cast<T>(index < instruction.operands.size() ? instruction.operands[index] : 0);
}

// The words that a string takes, with its terminator.
constexpr size_t StringWords(std::string_view text) { return text.size() / 4 + 1; }
void AppendString(llvm::SmallVectorImpl<uint32_t>& words, std::string_view text);
// The string that starts at an operand. It points into the instruction.
std::string_view StringAt(const Instruction& instruction, size_t index);

// Whether this decorates for reflection alone, as -fspv-reflect asks.
bool IsReflection(const Instruction& annotation);

// The instruction that defines each id. Adding or erasing an instruction makes it stale.
class Definitions {
 public:
  explicit Definitions(const Module& module);

  // An undefined id gives an OpNop without operands, so chains of look-ups need no checks.
  const Instruction& operator[](Id id) const {
    return id < definitions_.size() && definitions_[id] ? *definitions_[id] : none_;
  }
  const Instruction& TypeOf(Id value) const { return (*this)[(*this)[value].type]; }
  // The type that a pointer type points to.
  const Instruction& Pointee(const Instruction& pointer) const {
    return (*this)[OperandAt(pointer, 1)];
  }
  // The type inside any arrays.
  const Instruction& WithoutArrays(const Instruction& type) const;
  // The type inside a vector or matrix.
  const Instruction& Scalar(const Instruction& type) const;
  // The bits of a scalar constant, or the default of a specialization constant.
  std::optional<uint64_t> Constant(Id id) const;

 private:
  std::vector<const Instruction*> definitions_;
  Instruction none_;
};

// Calls `visit` with each operand's kind and the index of its first word. A pair comes as its two
// halves, and an enumerant is followed by its parameters. Returns how many words the grammar
// explains, which is all of them unless the instruction has something that the grammar lacks.
size_t ForEachOperand(const Instruction& instruction, const Definitions& definitions,
                      llvm::function_ref<void(OperandKind kind, size_t index)> visit);

namespace internal {
size_t WalkIds(const Instruction& instruction, const Definitions& definitions,
               llvm::function_ref<void(size_t index)> visit);
}  // namespace internal

// The same for the operands that are ids; the type and the result are not operands.
template <typename Visit>
size_t ForEachId(const Instruction& instruction, const Definitions& definitions, Visit visit) {
  const Entry* entry = FindOpcode(instruction.opcode);
  const size_t size = instruction.operands.size();
  if (entry == nullptr || size > entry->simple_words) {
    return internal::WalkIds(instruction, definitions, visit);
  }
  for (size_t i = 0, ids = std::min<size_t>(size, entry->leading_ids); i < ids; ++i) visit(i);
  return size;
}

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_OPERANDS_H_
