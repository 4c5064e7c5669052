// Replaces one call by its callee's body.

#ifndef PASSES_INLINE_INLINE_CALL_H_
#define PASSES_INLINE_INLINE_CALL_H_

#include <cstdint>

#include "llvm/IR/Instructions.h"

namespace weft::inlining {

enum class Transfer : uint8_t {
  kCopy,
  kMove,  // leaves the callee without a body
};

// The callee's entry token becomes the call's, and all its returns meet in one new block, so lanes
// reconverge where the call ended. If the caller has a subprogram, locations say where they were
// inlined. Inlining the later calls of a block first keeps the cost linear.
void InlineCall(llvm::CallInst& call, Transfer transfer);

}  // namespace weft::inlining

#endif  // PASSES_INLINE_INLINE_CALL_H_
