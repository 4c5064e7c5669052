// SPV_EXT_descriptor_heap. A heap has no type, so what it holds shows only where a function takes
// something from it.

#ifndef PIPELINE_SPIRV_HEAPS_H_
#define PIPELINE_SPIRV_HEAPS_H_

#include <optional>

#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"

namespace weft::spirv {

struct HeapAccess {
  Id heap;
  Id index;
  Id type;  // an image, a sampler, an acceleration structure or a buffer's block
  spv::StorageClass storage;
};

// If the instruction gives a pointer to one of those, from a heap that it indexes as an array.
std::optional<HeapAccess> AsHeapAccess(const Instruction& it, const Definitions& definitions);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_HEAPS_H_
