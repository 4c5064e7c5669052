// Takes variables out of memory.

#ifndef PIPELINE_TRANSFORM_PROMOTE_H_
#define PIPELINE_TRANSFORM_PROMOTE_H_

#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"

namespace weft {

// Turns local variables into SSA values. What stays in memory keeps its type: an array that is
// indexed at run time, split from the struct around it, and whatever has its address taken.
bool PromoteVariables(llvm::Function& function);

// Turns each static variable that only entry points use into a local variable of each of them.
bool LocalizeStatics(llvm::Module& module);

// Promotes and simplifies until neither finds more. Floating-point arithmetic stays as written.
bool CleanUp(llvm::Function& function);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_PROMOTE_H_
