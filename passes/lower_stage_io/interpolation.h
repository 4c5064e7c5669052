// EvaluateAttribute* and GetAttributeAtVertex take a value in HLSL, but a variable in SPIR-V. The
// value is traced back to the inputs that it was put together from, and put together again from
// those inputs read in the other way.

#ifndef PASSES_LOWER_STAGE_IO_INTERPOLATION_H_
#define PASSES_LOWER_STAGE_IO_INTERPOLATION_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/core/unit.h"

namespace weft::lower_stage_io {

// Replaces these calls. Fails after reporting an error.
bool LowerInterpolations(Unit& unit, llvm::ArrayRef<llvm::CallInst*> calls);

}  // namespace weft::lower_stage_io

#endif  // PASSES_LOWER_STAGE_IO_INTERPOLATION_H_
