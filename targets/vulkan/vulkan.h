// How Shader SPIR-V spells each operation and intrinsic.

#ifndef TARGETS_VULKAN_VULKAN_H_
#define TARGETS_VULKAN_VULKAN_H_

#include "pipeline/core/target.h"

namespace weft {

const Target& VulkanTarget();

}  // namespace weft

#endif  // TARGETS_VULKAN_VULKAN_H_
