#include "targets/vulkan/vulkan.h"

#include "targets/portable.h"
#include "targets/vulkan/tables.h"

namespace weft {

const TargetTable& VulkanTable() {
  static constexpr TargetRows kParts[] = {
      vulkan::ArithmeticRows, vulkan::BitRows,   vulkan::ImageRows, vulkan::MemoryRows,
      vulkan::WaveRows,       vulkan::StageRows, PortableRows,
  };
  static constexpr TargetTable kTable = {kParts};
  return kTable;
}

}  // namespace weft
