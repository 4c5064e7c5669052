// A `precise` variable that is passed by address gets its value in the callee. The caller cannot
// mark that afterwards: to read the variable and write it back would undo the writes of the other
// invocations that may share it.

#ifndef PASSES_PARSE_HLSL_GENERATE_PRECISE_PARAMETERS_H_
#define PASSES_PARSE_HLSL_GENERATE_PRECISE_PARAMETERS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Argument.h"

namespace weft::hlsl {

// Passes through `hlsl.precise` all that is stored at these pointers, by further callees too.
void MakeStoresPrecise(llvm::ArrayRef<llvm::Argument*> parameters);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_PRECISE_PARAMETERS_H_
