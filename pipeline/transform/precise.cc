#include "pipeline/transform/precise.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/analysis/value_sources.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/rules.h"

namespace weft {
namespace {

bool IsFloatArithmetic(const llvm::Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  if (IsMatrixType(type)) type = type->getArrayElementType();
  if (!type->isFPOrFPVectorTy()) return false;
  if (instruction.isBinaryOp() || instruction.isUnaryOp()) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(llvm::Attribute::Speculatable);
}

bool Mark(llvm::Instruction& instruction, const Precision& precision) {
  if (!IsFloatArithmetic(instruction) || precision.IsPrecise(instruction)) return false;
  instruction.setMetadata(precision.precise, llvm::MDNode::get(instruction.getContext(), {}));
  return true;
}

bool MarkSources(llvm::Module& module, const std::vector<llvm::Value*>& values) {
  const Precision precision(module.getContext());
  bool changed = false;
  ForEachSource(module, values, [&](llvm::Value& source) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(&source))
      changed |= Mark(*instruction, precision);
    return true;
  });
  return changed;
}

std::vector<llvm::Value*> PreciseValues(llvm::Module& module) {
  std::vector<llvm::Value*> precise;
  for (llvm::Function& operation : module) {
    if (IsOperation(&operation, IrOp::kPrecise)) llvm::append_range(precise, operation.users());
  }
  return precise;
}

}  // namespace

bool MarkPrecise(llvm::Module& module) {
  const std::vector<llvm::Value*> precise = PreciseValues(module);
  return !precise.empty() && MarkSources(module, precise);
}

bool SettlePrecise(llvm::Module& module, bool everywhere) {
  bool changed = MarkPrecise(module);
  for (llvm::Value* value : PreciseValues(module)) {
    auto* call = llvm::cast<llvm::CallInst>(value);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
    changed = true;
  }
  if (!everywhere) return changed;
  const Precision precision(module.getContext());
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : InstructionsOf(function))
      changed |= Mark(instruction, precision);
  }
  return changed;
}

}  // namespace weft
