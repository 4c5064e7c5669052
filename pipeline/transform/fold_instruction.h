// Constant folding of one instruction.

#ifndef PIPELINE_TRANSFORM_FOLD_INSTRUCTION_H_
#define PIPELINE_TRANSFORM_FOLD_INSTRUCTION_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Instruction.h"

namespace weft {

// The value of `instruction` if it had these operands (a call's arguments), or null. A load folds
// from a constant global. What LLVM would make poison, such as a division by zero, does not fold:
// in SPIR-V it gives some value, which does not spread.
llvm::Constant* FoldInstruction(const llvm::Instruction& instruction,
                                llvm::ArrayRef<llvm::Constant*> operands);

// The same with its own operands. A load's address need only have constant indices.
llvm::Constant* FoldInstruction(llvm::Instruction& instruction);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_FOLD_INSTRUCTION_H_
