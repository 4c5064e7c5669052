// How Shader SPIR-V spells each operation and intrinsic.

#ifndef TARGETS_VULKAN_VULKAN_H_
#define TARGETS_VULKAN_VULKAN_H_

#include "targets/table.h"

namespace weft {

const TargetTable& VulkanTable();

}  // namespace weft

#endif  // TARGETS_VULKAN_VULKAN_H_
