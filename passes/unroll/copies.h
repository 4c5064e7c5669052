// Replaces a loop by copies of its iterations. The whole convergence region is copied, so a wave
// operation before a `break` still runs once for each iteration. The old blocks become unreachable.

#ifndef PASSES_UNROLL_COPIES_H_
#define PASSES_UNROLL_COPIES_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/unroll/iteration.h"
#include "pipeline/transform/spills.h"

namespace weft::unroll {

// Takes every iteration, from the first to one that does not repeat.
void UnrollFully(const LoopBody& body, llvm::ArrayRef<Iteration> iterations, Spills& spills);

// Leaves a loop whose iteration is `count` of the old ones, each with its exits.
void UnrollPartly(const LoopBody& body, unsigned count, Spills& spills);

}  // namespace weft::unroll

#endif  // PASSES_UNROLL_COPIES_H_
