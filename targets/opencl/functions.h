// OpenCL C's built-in functions, which Clang leaves as calls to mangled names.

#ifndef TARGETS_OPENCL_FUNCTIONS_H_
#define TARGETS_OPENCL_FUNCTIONS_H_

#include "llvm/IR/Function.h"
#include "targets/table.h"

namespace weft {

// How Kernel SPIR-V spells a call to this declaration, or null if it is no built-in that weft
// knows.
const Spelling* FindOpenClFunction(const llvm::Function& function);

}  // namespace weft

#endif  // TARGETS_OPENCL_FUNCTIONS_H_
