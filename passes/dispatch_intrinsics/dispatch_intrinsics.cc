// The front end speaks of no target. This pass gives each `hlsl.*` operation that has a row in the
// target's table to that target: to its LLVM intrinsic where there is one, and otherwise to what
// the row spells. Another target's intrinsics go the same way, so that older IR still compiles.
//
//                          Vulkan                          DXIL
//   hlsl.all(v)            llvm.spv.all(v)                 llvm.dx.all(v)
//   hlsl.sqrt(x)           spirv.GLSL.Sqrt(x)              llvm.sqrt(x)
//   llvm.dx.thread.id(0)   llvm.spv.thread.id(0)           llvm.dx.thread.id(0)
//
// A convergent call stays convergent, with the same token. What the target has no form of is an
// error at its first call.

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Intrinsics.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/walk.h"
#include "targets/rewrite.h"

namespace weft::passes {
namespace {

Rewrite Choose(const TargetTable& table, const llvm::Function& callee) {
  if (callee.isIntrinsic() && !callee.isTargetIntrinsic()) return {};
  const TargetRow* row = FindRow(table, callee);
  if (row == nullptr || (callee.isIntrinsic() && row->intrinsic == callee.getIntrinsicID()))
    return {};
  if (row->spelling.empty()) return {.intrinsic = row->intrinsic};
  // A generic intrinsic would only be one more step to the same spelling.
  if (!llvm::Intrinsic::isTargetIntrinsic(row->intrinsic))
    return {.spelling = &row->spelling, .operation = row->operation};
  return {row->intrinsic, &row->spelling, row->operation};
}

// Reports the first call of each operation that the target has no form of.
bool RefuseWhatIsLeft(Unit& unit) {
  llvm::SmallPtrSet<const llvm::Function*, 4> left;
  for (const llvm::Function& function : *unit.ir) {
    if (!function.use_empty() && !unit.target().CanCall(function)) left.insert(&function);
  }
  if (left.empty()) return true;
  llvm::StringSet<> reported;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !left.contains(call->getCalledFunction())) continue;
      const llvm::StringRef operation = OperationName(call);
      const llvm::StringRef name =
          operation.empty() ? call->getCalledOperand()->getName() : operation;
      if (reported.insert(name).second)
        unit.Error(*call, unit.target().CannotExpress("'" + name + "'"));
    }
  }
  return reported.empty();
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const TargetTable& table = TableOf(unit.target());
  const Outcome outcome =
      RewriteCalls(unit, [&](const llvm::Function& callee) { return Choose(table, callee); });
  return RefuseWhatIsLeft(unit) ? outcome : Outcome::kFailed;
}

Flaw Verify(const Unit& unit) {
  return FindCall(unit,
                  [&](const llvm::Function& callee) { return !unit.target().CanCall(callee); });
}

}  // namespace

const Pass& DispatchIntrinsics() {
  static constexpr Pass kPass = {
      .name = "dispatch-intrinsics",
      .summary = "Map each hlsl.* operation to the target's",
      .provides = {Property::kDispatched},
      .verify = Verify,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
