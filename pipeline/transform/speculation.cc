#include "pipeline/transform/speculation.h"

#include <optional>

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/access_paths.h"

namespace weft {
namespace {

// Whether a load cannot be out of bounds, and costs little more than a register.
bool IsSafeLoad(llvm::LoadInst& load) {
  const TypedPath path = PathOf(load.getPointerOperand(), load.getType());
  if (!load.isSimple() || path.type == nullptr || !IsAlwaysBound(path.root) ||
      !IsReadOnly(path.root)) {
    return false;
  }
  llvm::Type* type = path.type;
  for (const llvm::Value* index : path.indices) {
    const std::optional<unsigned> member = ConstantIndex(index, type);
    if (!member) return false;
    type = PartType(type, *member);
  }
  return true;
}

bool IsSafeDivisor(llvm::Value* divisor) {
  const llvm::APInt* number = nullptr;
  return llvm::PatternMatch::match(divisor, llvm::PatternMatch::m_APInt(number)) &&
         !number->isZero() && !number->isAllOnes();
}

}  // namespace

bool CanSpeculate(llvm::Instruction& instruction) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return IsSafeLoad(*load);
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return call->hasFnAttr(llvm::Attribute::Speculatable) && !call->isConvergent();
  }
  if (instruction.isIntDivRem()) return IsSafeDivisor(instruction.getOperand(1));
  if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction)) {
    return llvm::isa<llvm::Constant>(instruction.getOperand(instruction.getNumOperands() - 1));
  }
  return instruction.isBinaryOp() || instruction.isUnaryOp() || instruction.isCast() ||
         llvm::isa<llvm::CmpInst, llvm::SelectInst, llvm::ShuffleVectorInst, llvm::ExtractValueInst,
                   llvm::InsertValueInst, llvm::GetElementPtrInst>(instruction);
}

}  // namespace weft
