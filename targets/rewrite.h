// Applies a target's table to the calls in a unit.

#ifndef TARGETS_REWRITE_H_
#define TARGETS_REWRITE_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "targets/table.h"

namespace weft {

const TargetTable& TableOf(const Target& target);

// The table's row for an `hlsl.*` operation or an intrinsic, which may be another target's. Null
// if it has none.
const TargetRow* FindRow(const TargetTable& table, const llvm::Function& callee);

// What becomes of the calls to one function: the intrinsic where it takes their types, or else the
// spelling. With neither they stay.
struct Rewrite {
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
  const Spelling* spelling = nullptr;
  IrOp operation = IrOp::kNone;  // whose types the spelling takes
};

// Asks `choose` once for each declaration, and rewrites the calls in program order. A call keeps
// its location, and its convergence token if what replaces it is convergent.
Outcome RewriteCalls(Unit& unit, llvm::function_ref<Rewrite(const llvm::Function&)> choose);

}  // namespace weft

#endif  // TARGETS_REWRITE_H_
