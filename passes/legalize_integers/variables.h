// A variable with an integer of a width that SPIR-V lacks becomes an array of words, and is reached
// by bytes:
//
//   @t = constant [2 x i24] [i24 1, i24 2]          @t = constant [2 x i32] [i32 1, i32 2]
//   %p = getelementptr [2 x i24], @t, 0, %i    =>   %p = getelementptr i8, @t, (%i * 4)

#ifndef PASSES_LEGALIZE_INTEGERS_VARIABLES_H_
#define PASSES_LEGALIZE_INTEGERS_VARIABLES_H_

#include "llvm/IR/Module.h"

namespace weft::legalize_integers {

// Also loads and stores an aggregate with such an integer member by member. Returns whether it
// changed anything.
bool RespellVariables(llvm::Module& module);

// Whether this is such an integer, or an aggregate with one.
bool HoldsIllegal(const llvm::Type* type);

}  // namespace weft::legalize_integers

#endif  // PASSES_LEGALIZE_INTEGERS_VARIABLES_H_
