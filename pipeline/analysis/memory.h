// What the root of a pointer says about its memory.

#ifndef PIPELINE_ANALYSIS_MEMORY_H_
#define PIPELINE_ANALYSIS_MEMORY_H_

#include "llvm/IR/Module.h"

namespace weft {

// Whether the module is a kernel's, whose pointers are addresses.
bool HasPhysicalPointers(const llvm::Module& module);

// Whether no invocation can write the memory at `root` while the shader runs.
bool IsReadOnly(llvm::Value* root);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_MEMORY_H_
