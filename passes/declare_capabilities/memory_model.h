// Vulkan's memory model has no Coherent or Volatile variables: each access says so itself.
//
//   OpDecorate %buffer Coherent
//   OpStore %p %v                   =>   OpStore %p %v MakePointerAvailable|NonPrivatePointer
//   %queue OpAtomicIAdd ... %device ...         OpAtomicIAdd ... %queue ...

#ifndef PASSES_DECLARE_CAPABILITIES_MEMORY_MODEL_H_
#define PASSES_DECLARE_CAPABILITIES_MEMORY_MODEL_H_

#include "pipeline/spirv/module.h"

namespace weft::passes {

// Rewrites code written for GLSL450's memory model so that it means the same under Vulkan's.
void UpgradeMemoryModel(spirv::Module& module);

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_MEMORY_MODEL_H_
