// The front end speaks of no target. This pass gives each `hlsl.*` operation that has a row in the
// target's table to that target: to its LLVM intrinsic where there is one, and otherwise to what
// the row spells. Another target's intrinsics go the same way, so that older IR still compiles.
//
//                          Vulkan                          DXIL
//   hlsl.all(v)            llvm.spv.all(v)                 llvm.dx.all(v)
//   hlsl.sqrt(x)           spirv.GLSL.Sqrt(x)              llvm.sqrt(x)
//   llvm.dx.thread.id(0)   llvm.spv.thread.id(0)           llvm.dx.thread.id(0)
//
// A convergent call stays convergent, with the same token.

#include "llvm/IR/Intrinsics.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "targets/rewrite.h"

namespace weft::passes {
namespace {

Rewrite Choose(const Target& target, const llvm::Function& callee) {
  if (callee.isIntrinsic() && !callee.isTargetIntrinsic()) return {};
  const TargetRow* row = FindRow(target, callee);
  if (row == nullptr || (callee.isIntrinsic() && row->intrinsic == callee.getIntrinsicID()))
    return {};
  if (row->spelling.empty()) return {.intrinsic = row->intrinsic};
  // A generic intrinsic would only be one more step to the same spelling.
  if (!llvm::Intrinsic::isTargetIntrinsic(row->intrinsic))
    return {.spelling = &row->spelling, .operation = row->operation};
  return {row->intrinsic, &row->spelling, row->operation};
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const Target& target = TargetOf(unit.triple);
  return RewriteCalls(unit, [&](const llvm::Function& callee) { return Choose(target, callee); });
}

}  // namespace

const Pass& DispatchIntrinsics() {
  static constexpr Pass kPass = {
      .name = "dispatch-intrinsics",
      .summary = "maps each hlsl.* operation to the target's",
      .provides = {Property::kDispatched},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
