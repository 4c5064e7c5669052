// A front end may put a variable in an address space that the passes, or SPIR-V, have no use for.

#ifndef PIPELINE_TRANSFORM_ADDRESS_SPACES_H_
#define PIPELINE_TRANSFORM_ADDRESS_SPACES_H_

#include "llvm/IR/GlobalVariable.h"

namespace weft {

// Replaces `global` by one in another address space, if its address is only stepped from, cast and
// accessed. Returns whether it did.
bool MoveToAddressSpace(llvm::GlobalVariable& global, unsigned space);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_ADDRESS_SPACES_H_
