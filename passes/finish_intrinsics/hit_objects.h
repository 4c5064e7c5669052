// In HLSL a hit object is a value. SPIR-V keeps one in a variable, and can neither load nor store
// it.

#ifndef PASSES_FINISH_INTRINSICS_HIT_OBJECTS_H_
#define PASSES_FINISH_INTRINSICS_HIT_OBJECTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"

namespace weft::finish_intrinsics {

bool IsHitOperation(IrOp operation);

// Turns `calls`, which are all such operations of one function, into instructions on variables.
// Fails after reporting an error.
bool LowerHitObjects(Unit& unit, llvm::ArrayRef<llvm::CallInst*> calls);

}  // namespace weft::finish_intrinsics

#endif  // PASSES_FINISH_INTRINSICS_HIT_OBJECTS_H_
