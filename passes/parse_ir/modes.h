// Execution modes that LLVM IR implies, as entries of `!spirv.ExecutionMode`.

#ifndef PASSES_PARSE_IR_MODES_H_
#define PASSES_PARSE_IR_MODES_H_

#include "llvm/IR/Module.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::parse_ir {

void AddMode(llvm::Function& entry, spv::ExecutionMode mode);

// A pixel shader that writes its depth or its stencil reference has to say so.
void AddModesOfOutputs(llvm::Module& module);

}  // namespace weft::parse_ir

#endif  // PASSES_PARSE_IR_MODES_H_
