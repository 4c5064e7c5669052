// Constant folding of operations, for the front end's constant expressions and the optimizer alike.

#ifndef PIPELINE_IR_FOLD_H_
#define PIPELINE_IR_FOLD_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Constant.h"

namespace weft {

// The value of the `hlsl.*` or `spirv.*` operation `name` on constants, or null if it does not
// fold.
llvm::Constant* FoldOperation(llvm::StringRef name, llvm::Type* result,
                              llvm::ArrayRef<llvm::Constant*> operands);

}  // namespace weft

#endif  // PIPELINE_IR_FOLD_H_
