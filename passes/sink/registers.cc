#include "passes/sink/registers.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/transform/cost.h"

namespace weft::sink {
namespace {

// Whether it is a variable whose contents may differ between lanes.
bool IsVariable(llvm::Value* root) {
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr) return llvm::isa<llvm::AllocaInst>(root);
  return !global->isConstant() && !IsPushConstant(global);
}

}  // namespace

unsigned Registers::Add(llvm::Instruction& instruction, bool in_loop_header) {
  llvm::Type* type = instruction.getType();
  if (type->isVoidTy() || !IsPerLane(instruction, in_loop_header)) return 0;
  unsigned count = type->isIntOrIntVectorTy(1) ? 0 : std::max(1U, ComponentCount(type));
  // A splat, or a vector that is partly constant, takes no more than its parts.
  if (IsCopy(instruction)) {
    unsigned parts = 0;
    for (const llvm::Value* operand : instruction.operand_values()) parts += Of(operand);
    count = std::min(count, parts);
  }
  return per_lane_[&instruction] = count;
}

unsigned Registers::Of(const llvm::Value* value) const {
  if (llvm::isa<llvm::Instruction>(value)) return per_lane_.lookup(value);
  return llvm::isa<llvm::Argument>(value) ? ComponentCount(value->getType()) : 0;
}

// Most GPUs have no floating-point unit for the wave as a whole.
bool Registers::IsPerLane(llvm::Instruction& instruction, bool in_loop_header) const {
  llvm::Type* type = instruction.getType();
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    if (IsVariable(RootOf(load->getPointerOperand()))) return true;
  } else if (llvm::isa<llvm::PHINode>(instruction)) {
    if (!in_loop_header || !type->isIntegerTy()) return true;  // all but a loop's counter
  } else if (llvm::isa<llvm::CallInst>(instruction) && ComponentCount(type) > 0) {
    const uint16_t traits = TraitsOf(&instruction);
    if ((traits & OperationRow::kPerWave) != 0) return false;
    if ((traits & (OperationRow::kPerLane | OperationRow::kGivesTexels)) != 0) return true;
    if (!type->isIntOrIntVectorTy()) return true;
  } else if (!IsCopy(instruction) && (type->isFPOrFPVectorTy() || instruction.isAtomic())) {
    return true;
  }
  return llvm::any_of(instruction.operand_values(), [&](const llvm::Value* operand) {
    return llvm::isa<llvm::Instruction>(operand) ? per_lane_.contains(operand)
                                                 : llvm::isa<llvm::Argument>(operand);
  });
}

}  // namespace weft::sink
