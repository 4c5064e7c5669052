// Numbers ids from 1, in the order of their definitions.

#ifndef PIPELINE_SPIRV_RENUMBER_H_
#define PIPELINE_SPIRV_RENUMBER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "pipeline/spirv/module.h"

namespace weft::spirv {

inline constexpr size_t kBoundWord = 3;  // of the header

// The module's words with new ids, or nothing if some word cannot be told from an id. An id without
// a definition becomes 0, which the validator reports.
std::optional<std::vector<uint32_t>> EncodeRenumbered(const Module& module);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_RENUMBER_H_
