// The parts of Vulkan's table, by topic.

#ifndef TARGETS_VULKAN_TABLES_H_
#define TARGETS_VULKAN_TABLES_H_

#include <span>

#include "targets/table.h"

namespace weft::vulkan {

std::span<const TargetRow> ArithmeticRows();
std::span<const TargetRow> BitRows();
std::span<const TargetRow> WaveRows();
std::span<const TargetRow> ImageRows();
std::span<const TargetRow> MemoryRows();
std::span<const TargetRow> StageRows();

}  // namespace weft::vulkan

#endif  // TARGETS_VULKAN_TABLES_H_
