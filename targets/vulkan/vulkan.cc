#include "targets/vulkan/vulkan.h"

#include "targets/portable.h"
#include "targets/vulkan/tables.h"

namespace weft {

const Target& VulkanTarget() {
  static constexpr TargetTable kTables[] = {
      vulkan::ArithmeticRows, vulkan::BitRows,   vulkan::ImageRows, vulkan::MemoryRows,
      vulkan::WaveRows,       vulkan::StageRows, PortableRows,
  };
  static constexpr Target kTarget = {"vulkan", kTables};
  return kTarget;
}

}  // namespace weft
