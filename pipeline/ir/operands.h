// The operands of those `hlsl.*` operations that are more than a list of values. The front end
// writes them and the targets read them.

#ifndef PIPELINE_IR_OPERANDS_H_
#define PIPELINE_IR_OPERANDS_H_

#include <cstdint>

namespace weft {

// `hlsl.barrier(i32 memory, i32 semantics)` takes the flags of HLSL's Barrier().
enum BarrierMemory : uint8_t {
  kUavMemory = 1,
  kGroupSharedMemory = 2,
  kNodeInputMemory = 4,
  kNodeOutputMemory = 8,
};
enum BarrierSemantics : uint8_t { kGroupSync = 1, kGroupScope = 2, kDeviceScope = 4 };

// `hlsl.sample`, `sample_level`, `gather`, `fetch` and `read` all take these, with `i1 false` for
// each one that is absent. Their result is a texel, or with the status `{ i32, texel }`.
enum ImageOperand : uint8_t {
  kImageHandle,
  kImageSampler,
  kImageCoordinate,
  kImageCompare,
  kImageComponent,
  kImageBias,
  kImageLevel,
  kImageGradientX,
  kImageGradientY,
  kImageOffset,  // for a gather, perhaps an array of four
  kImageSample,
  kImageClamp,
  kImageOperandCount,
};

}  // namespace weft

#endif  // PIPELINE_IR_OPERANDS_H_
