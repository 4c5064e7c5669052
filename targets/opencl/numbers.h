// The math, integer, common and geometric functions, which OpenCL.std has by the hundred.

#ifndef TARGETS_OPENCL_NUMBERS_H_
#define TARGETS_OPENCL_NUMBERS_H_

#include "llvm/IR/Function.h"
#include "targets/opencl/call.h"

namespace weft::opencl {

// The row for a function that is one of those instructions, or null.
const Row* FindExtendedRow(const llvm::Function& function);

}  // namespace weft::opencl

#endif  // TARGETS_OPENCL_NUMBERS_H_
