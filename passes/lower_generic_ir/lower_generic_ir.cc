// Other front ends, and LLVM's optimizers, use far more of LLVM than the targets' tables spell.
// This pass says the rarer intrinsics and instructions with the common ones:
//
//   %n = llvm.lround(%x)                     %n = fptosi (llvm.round(%x))
//   llvm.masked.store(%v, %p, %mask)    =>   if (%mask.0) store %v.0, %p
//                                            if (%mask.1) store %v.1, (gep %p, 1)
//
// What it has no form of stays, for `select-instructions` to refuse by name.

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"
#include "passes/lower_generic_ir/lowerings.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/address_spaces.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/simplify.h"

namespace weft::lower_generic_ir {
namespace {

using llvm::Instruction;

std::vector<Instruction*> Find(llvm::Function& function, bool (*wanted)(const Instruction&)) {
  std::vector<Instruction*> found;
  for (Instruction& instruction : InstructionsOf(function)) {
    if (wanted(instruction)) found.push_back(&instruction);
  }
  return found;
}

bool IsTrap(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::trap ||
                             call->getIntrinsicID() == llvm::Intrinsic::ubsantrap);
}

// Such as a language's routine for a panic, which comes back once its trap is a return.
bool CallsWhatNeverReturns(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->doesNotReturn() && call->getCalledFunction() != nullptr &&
         !call->getCalledFunction()->isDeclaration();
}

void ReturnAfter(Instruction& instruction) {
  llvm::BasicBlock* block = instruction.getParent();
  block->splitBasicBlock(instruction.getNextNode());
  block->getTerminator()->eraseFromParent();
  llvm::Type* type = block->getParent()->getReturnType();
  llvm::IRBuilder<> builder(block);
  builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  builder.CreateRet(type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type));
}

// SPIR-V cannot abort, and to run into `OpUnreachable` is undefined.
bool ReturnAtTraps(Unit& unit) {
  bool found = false;
  for (llvm::Function& function : *unit.ir) {
    const std::vector<Instruction*> traps = Find(function, IsTrap);
    if (traps.empty()) continue;
    found = true;
    Location location = LocationOf(*traps.front());
    if (location.file.empty() && !unit.files.empty()) location.file = unit.files.front().path;
    unit.Warning(location, "trap",
                 "SPIR-V cannot abort, so '" + function.getName() + "' returns at 'llvm.trap'");
    for (Instruction* trap : traps) {
      ReturnAfter(*trap);
      trap->eraseFromParent();
    }
  }
  if (!found) return false;
  for (llvm::Function& function : *unit.ir) {
    for (Instruction* call : Find(function, CallsWhatNeverReturns)) ReturnAfter(*call);
  }
  for (llvm::Function& function : *unit.ir) {
    if (function.empty()) continue;
    function.removeFnAttr(llvm::Attribute::NoReturn);
    RemoveUnreachableBlocks(function);
  }
  return true;
}

bool IsWideDivision(const Instruction& instruction) {
  return instruction.isIntDivRem() && instruction.getType()->isIntegerTy() &&
         instruction.getType()->getIntegerBitWidth() > 64;
}

bool ExpandWideDivisions(llvm::Function& function) {
  const std::vector<Instruction*> divisions = Find(function, IsWideDivision);
  for (Instruction* division : divisions) {
    const bool is_remainder =
        division->getOpcode() == Instruction::URem || division->getOpcode() == Instruction::SRem;
    (is_remainder ? llvm::expandRemainder
                  : llvm::expandDivision)(llvm::cast<llvm::BinaryOperator>(division));
  }
  return !divisions.empty();
}

// Clang leaves a bitcast between constant vectors of two lengths as an expression, and so whatever
// is made from it.
bool FoldConstantCasts(llvm::Function& function) {
  bool changed = false;
  for (Instruction& instruction : InstructionsOf(function)) {
    for (llvm::Use& operand : instruction.operands()) {
      auto* constant = llvm::dyn_cast<llvm::Constant>(operand);
      if (!llvm::isa_and_present<llvm::ConstantExpr, llvm::ConstantAggregate>(constant) ||
          constant->needsRelocation() || constant->getType()->isPointerTy())
        continue;
      operand.set(llvm::ConstantFoldConstant(constant, function.getDataLayout()));
      changed |= operand != constant;
    }
  }
  return changed;
}

bool MayBeLowered(const Instruction& instruction) {
  return llvm::isa<llvm::IntrinsicInst, llvm::BitCastInst, llvm::LoadInst, llvm::StoreInst,
                   llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) ||
         NeedsWideLowering(instruction) ||
         (llvm::isa<llvm::ExtractElementInst>(instruction) && instruction.getType()->isPointerTy());
}

llvm::Value* Lower(Builder& builder, Instruction& instruction) {
  if (NeedsWideLowering(instruction)) return LowerWide(builder, instruction);
  if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction)) {
    return LowerBitCast(builder, *cast);
  }
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    for (const auto lower : {LowerNote, LowerFloats, LowerIntegers, LowerVectors}) {
      if (llvm::Value* value = lower(builder, *call)) return value;
    }
  }
  return LowerMemory(builder, instruction);
}

bool IsScalable(const llvm::Value* value) { return value->getType()->isScalableTy(); }

bool LowerInstructions(llvm::Function& function) {
  std::vector<Instruction*> pending = Find(function, MayBeLowered);
  llvm::IRBuilder builder(function.getContext(), llvm::ConstantFolder(),
                          llvm::IRBuilderCallbackInserter([&](Instruction* made) {
                            if (MayBeLowered(*made)) pending.push_back(made);
                          }));
  bool changed = false;
  // From the end, since splitting a block costs as much as follows in it.
  while (!pending.empty()) {
    Instruction& instruction = *pending.back();
    pending.pop_back();
    if (IsScalable(&instruction) || llvm::any_of(instruction.operand_values(), IsScalable))
      continue;
    builder.SetInsertPoint(&instruction);
    builder.setFastMathFlags(llvm::isa<llvm::FPMathOperator>(instruction)
                                 ? instruction.getFastMathFlags()
                                 : llvm::FastMathFlags());
    llvm::Value* value = Lower(builder, instruction);
    if (value == nullptr) continue;
    if (value != &instruction) instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
    changed = true;
  }
  if (changed) RemoveUnusedValues(function);
  return changed;
}

// OpenCL's private memory is a function's own, so a program's variable goes to the global one.
bool PlaceGlobals(llvm::Module& module) {
  constexpr unsigned kGlobalAddressSpace = 1;
  bool changed = false;
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    if (global.getAddressSpace() == 0 && !global.hasAppendingLinkage() &&
        !Declaration::Of(global)) {
      changed |= MoveToAddressSpace(global, kGlobalAddressSpace);
    }
  }
  return changed;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = ReturnAtTraps(unit);
  for (llvm::Function& function : *unit.ir) {
    changed |= FoldConstantCasts(function);
    changed |= LowerInstructions(function);
    // Lowering makes divisions, and a division counts leading zeros.
    if (ExpandWideDivisions(function)) {
      LowerInstructions(function);
      changed = true;
    }
  }
  if (unit.target().HasPhysicalPointers()) changed |= PlaceGlobals(*unit.ir);
  return unit.HasErrors() ? Outcome::kFailed : ChangedIf(changed);
}

}  // namespace
}  // namespace weft::lower_generic_ir

namespace weft::passes {

const Pass& LowerGenericIr() {
  static constexpr Pass kPass = {
      .name = "lower-generic-ir",
      .summary = "Say LLVM's rarer intrinsics and instructions with the common ones",
      .invalidates = {Property::kStructured, Property::kPlainIntegers, Property::kExpanded},
      .applies = [](const Unit& unit) { return unit.language == Language::kIr; },
      .run = lower_generic_ir::Run,
  };
  return kPass;
}

}  // namespace weft::passes
