// What may run where the source did not ask for it.

#ifndef PIPELINE_TRANSFORM_SPECULATION_H_
#define PIPELINE_TRANSFORM_SPECULATION_H_

#include "llvm/IR/Instruction.h"

namespace weft {

// Whether `instruction` has no effect, cannot fault, and depends on neither writable memory nor the
// lanes that run it.
bool CanSpeculate(llvm::Instruction& instruction);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_SPECULATION_H_
