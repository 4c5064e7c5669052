// SPIR-V can pass expectations and assumptions on to the driver only with SPV_KHR_expect_assume,
// which few drivers have, so the user must name it:
//
//                                 named                         otherwise
//   %v = llvm.expect(%x, 1)       %v = llvm.spv.expect(%x, 1)   %x
//   llvm.assume(%c)               llvm.spv.assume(%c)           nothing
//
// Afterwards neither of LLVM's own intrinsics is left.

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Transforms/Utils/Local.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"

namespace weft::passes {
namespace {

bool IsExpect(llvm::Intrinsic::ID id) {
  return id == llvm::Intrinsic::expect || id == llvm::Intrinsic::expect_with_probability ||
         id == llvm::Intrinsic::spv_expect;
}

bool IsAssume(llvm::Intrinsic::ID id) {
  return id == llvm::Intrinsic::assume || id == llvm::Intrinsic::spv_assume;
}

bool IsNamed(const Unit& unit) {
  return llvm::is_contained(unit.options.extensions, "SPV_KHR_expect_assume");
}

bool IsToLower(const llvm::Function& function, bool named) {
  const llvm::Intrinsic::ID id = function.getIntrinsicID();
  return (IsExpect(id) || IsAssume(id)) && !(named && function.isTargetIntrinsic());
}

void Keep(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* value = call.getArgOperand(0);
  if (IsExpect(call.getIntrinsicID())) {
    call.replaceAllUsesWith(builder.CreateIntrinsic(llvm::Intrinsic::spv_expect, {call.getType()},
                                                    {value, call.getArgOperand(1)}));
  } else if (!llvm::isa<llvm::Constant>(value)) {  // `true` only carries LLVM's operand bundles
    builder.CreateIntrinsic(llvm::Intrinsic::spv_assume, llvm::ArrayRef<llvm::Type*>(), {value});
  }
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const bool named = IsNamed(unit);
  bool changed = false;
  llvm::SmallVector<llvm::WeakTrackingVH, 8> operands;
  for (llvm::Function& function : llvm::make_early_inc_range(*unit.ir)) {
    const llvm::Intrinsic::ID id = function.getIntrinsicID();
    if (!IsToLower(function, named)) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto& call = *llvm::cast<llvm::CallInst>(user);
      if (named) {
        Keep(call);
      } else if (IsExpect(id)) {
        call.replaceAllUsesWith(call.getArgOperand(0));
      }
      for (llvm::Value* operand : call.data_ops()) operands.emplace_back(operand);
      call.eraseFromParent();
    }
    function.eraseFromParent();
    changed = true;
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(operands);
  return ChangedIf(changed);
}

Flaw Verify(const Unit& unit) {
  return FindCall(unit,
                  [&](const llvm::Function& callee) { return IsToLower(callee, IsNamed(unit)); });
}

}  // namespace

const Pass& LowerExpectAssume() {
  static constexpr Pass kPass = {
      .name = "lower-expect-assume",
      .summary = "Pass expectations and assumptions on to SPV_KHR_expect_assume, or drop them",
      .provides = {Property::kHintsLowered},
      .verify = Verify,
      .applies = [](const Unit& unit) { return unit.language == Language::kIr; },
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
