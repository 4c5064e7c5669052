#include "pipeline/transform/cost.h"

#include <algorithm>
#include <cstdint>

#include "llvm/IR/Instructions.h"
#include "pipeline/ir/operations.h"

namespace weft {

unsigned ComponentCount(llvm::Type* type) {
  constexpr uint64_t kMost = 1024;
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    return vector->getNumElements();
  }
  if (!type->isAggregateType()) return type->isIntegerTy() || type->isFloatingPointTy() ? 1 : 0;
  if (type->isArrayTy()) {
    return std::min(kMost, std::min(kMost, type->getArrayNumElements()) *
                               std::max(1U, ComponentCount(type->getArrayElementType())));
  }
  if (IsHandleType(type)) return 0;
  // An empty member counts too, or nothing would bound a walk through structs of them.
  uint64_t count = 0;
  for (llvm::Type* member : type->subtypes()) {
    if ((count += std::max(1U, ComponentCount(member))) >= kMost) return kMost;
  }
  return count;
}

bool IsCopy(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::ShuffleVectorInst,
                   llvm::ExtractValueInst, llvm::InsertValueInst, llvm::BitCastInst>(instruction);
}

unsigned WorkOf(const llvm::Instruction& instruction) {
  if (IsCopy(instruction)) return 0;
  unsigned components = ComponentCount(instruction.getType());
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (components == 0 || llvm::isa<llvm::LoadInst>(instruction)) return std::min(components, 1U);
  if (call == nullptr) {
    const bool divides =
        instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv;
    return divides ? components + 3 : components;
  }
  // A dot product gives one number, and a product with a matrix few, for many that it takes.
  for (const llvm::Value* argument : call->args()) {
    components = std::max(components, ComponentCount(argument->getType()));
  }
  return 2 * components;
}

}  // namespace weft
