// What only some stages may do. It is checked on the final code, so that a shared header may hold
// anything that an entry point does not reach.

#ifndef PASSES_DECLARE_CAPABILITIES_STAGES_H_
#define PASSES_DECLARE_CAPABILITIES_STAGES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "llvm/ADT/DenseMap.h"
#include "pipeline/core/stage.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {

struct StageLimit {
  std::string_view what;
  Stages stages;

  // The error, if the stage is not one of them. A kernel has no stage.
  std::optional<std::string> Refuse(std::optional<Stage> stage) const;
};

// Null for an instruction that any stage may have.
const StageLimit* LimitOf(const spirv::Instruction& instruction,
                          const spirv::Definitions& definitions);

const StageLimit& DerivativeLimit();

// The global variables that have a limit, by id.
llvm::DenseMap<uint64_t, const StageLimit*> LimitsOfVariables(const spirv::Module& module);

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_STAGES_H_
