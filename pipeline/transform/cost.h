// What code costs a GPU, which works on one component at a time.

#ifndef PIPELINE_TRANSFORM_COST_H_
#define PIPELINE_TRANSFORM_COST_H_

#include "llvm/IR/Instruction.h"

namespace weft {

// The numbers in a value of this type, up to a bound that no register file reaches.
unsigned ComponentCount(llvm::Type* type);

// Whether it only names other values anew, as a swizzle does.
bool IsCopy(const llvm::Instruction& instruction);

// About how many additions take as long. Copies and addresses are free.
unsigned WorkOf(const llvm::Instruction& instruction);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_COST_H_
