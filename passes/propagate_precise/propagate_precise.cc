// `precise` covers all the arithmetic that a value is computed by, which is only known once calls
// are inlined and variables promoted. Afterwards no `hlsl.precise` is left, and that arithmetic is
// marked; under -Gis all of it is.
//
//   %p = fmul %a, %b                  %p = fmul %a, %b, !weft.precise
//   %s = fadd %p, %c            =>    %s = fadd %p, %c, !weft.precise
//   use(hlsl.precise(%s))             use(%s)

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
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

// Gives each variable what is stored in it, each function what it returns, and each parameter its
// arguments.
llvm::DenseMap<llvm::Value*, std::vector<llvm::Value*>> FindSources(llvm::Module& module) {
  llvm::DenseMap<llvm::Value*, std::vector<llvm::Value*>> sources;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        sources[RootOf(store->getPointerOperand())].push_back(store->getValueOperand());
      } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
        llvm::append_range(sources[&function], instruction.operands());
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        llvm::Function* callee = call->getCalledFunction();
        if (callee == nullptr || callee->empty()) continue;
        for (llvm::Argument& parameter : callee->args()) {
          llvm::Value* argument = call->getArgOperand(parameter.getArgNo());
          sources[&parameter].push_back(argument);
          if (argument->getType()->isPointerTy()) sources[RootOf(argument)].push_back(&parameter);
        }
      }
    }
  }
  return sources;
}

void Mark(llvm::Instruction& instruction, const Precision& precision) {
  if (!IsFloatArithmetic(instruction)) return;
  instruction.setMetadata(precision.precise, llvm::MDNode::get(instruction.getContext(), {}));
}

void MarkSources(llvm::Module& module, std::vector<llvm::Value*> stack) {
  const Precision precision(module.getContext());
  auto sources = FindSources(module);
  llvm::DenseSet<llvm::Value*> seen;
  while (!stack.empty()) {
    llvm::Value* value = stack.back();
    stack.pop_back();
    if (!seen.insert(value).second) continue;
    if (const auto known = sources.find(value); known != sources.end()) {
      llvm::append_range(stack, known->second);
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      stack.push_back(RootOf(load->getPointerOperand()));
    } else if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
      Mark(*instruction, precision);
      llvm::append_range(stack, instruction->operands());
    }
  }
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
