// Tidies the values of a function in which edges to different labels came to share merge blocks.

#ifndef PASSES_STRUCTURIZE_REPAIR_H_
#define PASSES_STRUCTURIZE_REPAIR_H_

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace weft::structurize {

// Replaces the only test of a selector by a phi of `true` and `false`.
void NarrowToFlag(llvm::ICmpInst& test);

// A shared merge block adds paths that no lane takes, around definitions that dominated their uses.
// This carries such values through phis, and removes the phis that turn out to be needless.
void RepairDominance(llvm::Function& function);

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_REPAIR_H_
