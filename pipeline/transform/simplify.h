// Constant propagation, branch folding and local identities, in one walk over a function.

#ifndef PIPELINE_TRANSFORM_SIMPLIFY_H_
#define PIPELINE_TRANSFORM_SIMPLIFY_H_

#include <cstdint>

#include "llvm/IR/Function.h"

namespace weft {

enum class FloatRules : uint8_t {
  kExact,  // only constants fold; safe before `precise` has been propagated
  kHlsl,   // identities such as x * 0 = 0 too, except on instructions marked !weft.precise
};

// Also removes unused values and unreachable blocks, and joins blocks in sequence.
bool Simplify(llvm::Function& function, FloatRules rules = FloatRules::kExact);

// Whether `instruction` matters even if nothing uses its value.
bool HasEffect(const llvm::Instruction& instruction);

// Erases what no effect or branch depends on, cycles of phis included.
bool RemoveUnusedValues(llvm::Function& function);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_SIMPLIFY_H_
