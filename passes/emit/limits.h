// SPIR-V's universal limits, which hold whether or not the validator runs.

#ifndef PASSES_EMIT_LIMITS_H_
#define PASSES_EMIT_LIMITS_H_

#include "pipeline/core/unit.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {

// Adds an error that names the first limit that the unit's module is over, and returns false.
bool CheckLimits(Unit& unit, const spirv::Definitions& definitions);

}  // namespace weft::passes

#endif  // PASSES_EMIT_LIMITS_H_
