// SPIR-V's rules for control flow and for where a value may be used, in near-linear time.
//
// These checks only ever prove a function right. They know the plain form that weft writes, in
// which every edge but a loop's back edge leads to a later block, and say no to any other.

#ifndef PASSES_VALIDATE_FLOW_RULES_H_
#define PASSES_VALIDATE_FLOW_RULES_H_

#include "passes/validate/blocks.h"
#include "pipeline/spirv/operands.h"

namespace weft::validate {

// Whether constructs nest, and are entered and left only as SPIR-V allows a shader, even under
// maximal reconvergence.
bool IsStructured(const Blocks& blocks);

// Whether blocks follow their dominators, definitions dominate their uses, and phis, variables and
// sampled images stand where they must. No id of the module may have two definitions.
bool HasSoundUses(const Blocks& blocks, const Module& module, const Definitions& definitions);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_FLOW_RULES_H_
