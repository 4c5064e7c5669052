// SPIRV-Tools' validator.

#ifndef PIPELINE_SPIRV_VALIDATION_H_
#define PIPELINE_SPIRV_VALIDATION_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "spirv-tools/libspirv.h"

namespace weft::spirv {

enum class BlockLayout : uint8_t { kStandard, kRelaxed, kScalar, kUnchecked };

struct ValidationRules {
  spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
  BlockLayout layout = BlockLayout::kUnchecked;
  uint32_t max_bound = 0x3FFFFF;
};

struct Violation {
  std::string message;
  size_t instruction = 0;  // counted from 1, or 0 for the module as a whole
};

// The first rule that a module breaks, if any.
std::optional<Violation> Validate(llvm::ArrayRef<uint32_t> words,
                                  const ValidationRules& rules = {});

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_VALIDATION_H_
