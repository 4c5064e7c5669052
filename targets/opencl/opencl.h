// How Kernel SPIR-V spells LLVM's intrinsics.

#ifndef TARGETS_OPENCL_OPENCL_H_
#define TARGETS_OPENCL_OPENCL_H_

#include "targets/table.h"

namespace weft {

const TargetTable& OpenClTable();

}  // namespace weft

#endif  // TARGETS_OPENCL_OPENCL_H_
