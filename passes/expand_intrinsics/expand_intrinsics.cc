// Spells LLVM's intrinsics as `spirv.*` operations and plain IR, from the target's table. The
// optimizers then see the instructions that will be emitted, and `select-instructions` needs to
// know nothing of arithmetic intrinsics.
//
//   %r = llvm.spv.all(<2 x float> %v)       %c = fcmp une <2 x float> %v, zeroinitializer
//                                      =>   %r = spirv.OpAll(%c)
//
// Intrinsics without a row stay: tokens, hints, lifetimes, resources and copies are for other
// passes.

#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "targets/rewrite.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const TargetTable& table = TableOf(unit.target());
  return RewriteCalls(unit, [&](const llvm::Function& callee) -> Rewrite {
    const TargetRow* row = FindRow(table, callee);
    if (row == nullptr || row->spelling.empty()) return {};
    return {.spelling = &row->spelling, .operation = row->operation};
  });
}

}  // namespace

const Pass& ExpandIntrinsics() {
  static constexpr Pass kPass = {
      .name = "expand-intrinsics",
      .summary = "spells LLVM's intrinsics as SPIR-V instructions and plain IR",
      .provides = {Property::kDispatched},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
