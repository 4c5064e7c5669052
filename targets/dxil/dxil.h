// The `llvm.dx.*` and generic intrinsics of the operations that LLVM has one for.

#ifndef TARGETS_DXIL_DXIL_H_
#define TARGETS_DXIL_DXIL_H_

#include "targets/table.h"

namespace weft {

const TargetTable& DxilTable();

}  // namespace weft

#endif  // TARGETS_DXIL_DXIL_H_
