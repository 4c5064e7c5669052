// A parameter or result of an odd width takes the next that SPIR-V has, as with LLVM's back end. A
// wide one is passed as words:
//
//   define i3 @f(i96 %x)     =>     define i8 @f([3 x i32] %x)

#ifndef PASSES_LEGALIZE_INTEGERS_SIGNATURES_H_
#define PASSES_LEGALIZE_INTEGERS_SIGNATURES_H_

#include "llvm/IR/Module.h"

namespace weft::legalize_integers {

// Whether this is an integer, or a vector of them, of less than 64 bits and of no width of
// SPIR-V's.
bool IsOdd(const llvm::Type* type);

// Returns whether it changed anything.
bool WidenSignatures(llvm::Module& module);

}  // namespace weft::legalize_integers

#endif  // PASSES_LEGALIZE_INTEGERS_SIGNATURES_H_
