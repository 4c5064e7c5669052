// How Kernel SPIR-V spells LLVM's intrinsics.

#ifndef TARGETS_OPENCL_OPENCL_H_
#define TARGETS_OPENCL_OPENCL_H_

#include "pipeline/core/target.h"

namespace weft {

const Target& OpenClTarget();

}  // namespace weft

#endif  // TARGETS_OPENCL_OPENCL_H_
