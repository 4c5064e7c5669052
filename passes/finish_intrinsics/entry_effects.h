// Operations that, wherever they stand, say something of each entry point that reaches them.

#ifndef PASSES_FINISH_INTRINSICS_ENTRY_EFFECTS_H_
#define PASSES_FINISH_INTRINSICS_ENTRY_EFFECTS_H_

#include "llvm/IR/Instructions.h"
#include "pipeline/core/unit.h"

namespace weft::finish_intrinsics {

// Turns a call of vk::ext_execution_mode or its `_id` form into that mode. Returns false after an
// error.
bool MoveExecutionMode(Unit& unit, llvm::CallInst& call);

// Replaces the `hlsl.interlock` calls with one critical section in each pixel shader. An operation
// that ends the invocation must end its block already.
void PlaceInterlocks(llvm::Module& module);

}  // namespace weft::finish_intrinsics

#endif  // PASSES_FINISH_INTRINSICS_ENTRY_EFFECTS_H_
