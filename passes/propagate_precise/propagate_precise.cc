// `precise` covers all the arithmetic that a value is computed by, which is only known once calls
// are inlined and variables promoted. Afterwards no `hlsl.precise` is left, and that arithmetic is
// marked; under -Gis all of it is.
//
//   %p = fmul %a, %b                  %p = fmul %a, %b, !weft.precise
//   %s = fadd %p, %c            =>    %s = fadd %p, %c, !weft.precise
//   use(hlsl.precise(%s))             use(%s)

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/analysis/value_sources.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/rules.h"

namespace weft::passes {
namespace {

bool IsFloatArithmetic(const llvm::Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  if (IsMatrixType(type)) type = type->getArrayElementType();
  if (!type->isFPOrFPVectorTy()) return false;
  if (instruction.isBinaryOp() || instruction.isUnaryOp()) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(llvm::Attribute::Speculatable);
}

void Mark(llvm::Instruction& instruction, const Precision& precision) {
  if (!IsFloatArithmetic(instruction)) return;
  instruction.setMetadata(precision.precise, llvm::MDNode::get(instruction.getContext(), {}));
}

void MarkSources(llvm::Module& module, const std::vector<llvm::Value*>& values) {
  const Precision precision(module.getContext());
  ForEachSource(module, values, [&](llvm::Value& source) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(&source))
      Mark(*instruction, precision);
    return true;
  });
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  std::vector<llvm::Value*> precise;
  for (llvm::Function& operation : llvm::make_early_inc_range(*unit.ir)) {
    if (!IsOperation(&operation, IrOp::kPrecise)) continue;
    for (llvm::User* user : operation.users()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call != nullptr && call->arg_size() == 1 &&
          call->getArgOperand(0)->getType() == call->getType()) {
        precise.push_back(call);
      }
    }
  }
  if (!precise.empty()) MarkSources(*unit.ir, precise);
  for (llvm::Value* value : precise) {
    auto* call = llvm::cast<llvm::CallInst>(value);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  if (!unit.options.ieee_strict) return ChangedIf(!precise.empty());
  const Precision precision(*unit.context);
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      Mark(instruction, precision);
    }
  }
  return Outcome::kChanged;
}

}  // namespace

const Pass& PropagatePrecise() {
  static constexpr Pass kPass = {
      .name = "propagate-precise",
      .summary = "mark the arithmetic that feeds a precise value, or all of it under -Gis",
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
