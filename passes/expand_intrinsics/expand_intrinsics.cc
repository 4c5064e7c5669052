// Spells LLVM's intrinsics as `spirv.*` operations and plain IR, from the target's table. The
// optimizers then see the instructions that will be emitted, and `select-instructions` needs to
// know nothing of arithmetic intrinsics.
//
//   %r = llvm.spv.all(<2 x float> %v)       %c = fcmp une <2 x float> %v, zeroinitializer
//                                      =>   %r = spirv.OpAll(%c)
//
// Intrinsics without a row stay: tokens, hints, lifetimes, resources and copies are for other
// passes.

#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "targets/rewrite.h"

namespace weft::passes {
namespace {

Rewrite Choose(const TargetTable& table, const llvm::Function& callee) {
  const TargetRow* row = FindRow(table, callee);
  if (row == nullptr || row->spelling.empty()) return {};
  return {.spelling = &row->spelling, .operation = row->operation};
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const TargetTable& table = TableOf(unit.target());
  return RewriteCalls(unit, [&](const llvm::Function& callee) { return Choose(table, callee); });
}

Flaw Verify(const Unit& unit) {
  const TargetTable& table = TableOf(unit.target());
  return FindCall(unit, [&](const llvm::Function& callee) {
    return Choose(table, callee).spelling != nullptr;
  });
}

}  // namespace

const Pass& ExpandIntrinsics() {
  static constexpr Pass kPass = {
      .name = "expand-intrinsics",
      .summary = "Spell LLVM's intrinsics as SPIR-V instructions and plain IR",
      .provides = {Property::kDispatched, Property::kExpanded},
      .invalidates = {Property::kFinished},
      .verify = Verify,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
