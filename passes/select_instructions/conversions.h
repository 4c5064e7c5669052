// One LLVM value can have many SPIR-V types: signed or not, laid out or plain, a matrix or an
// array. Each id keeps the type that it was made with, and is converted only where a use insists.

#ifndef PASSES_SELECT_INSTRUCTIONS_CONVERSIONS_H_
#define PASSES_SELECT_INSTRUCTIONS_CONVERSIONS_H_

#include "passes/select_instructions/code.h"

namespace weft::selection {

// The same value in a type that matches its own.
Id Convert(Code& code, Id value, const Type* type);

// What came out of memory or an aggregate, as the LLVM value of `type`: a scalar or vector gets
// its plain type, signedness aside, and an aggregate stays as it is.
Id AsValue(Code& code, Id value, llvm::Type* type);

Id Bitcast(Code& code, Id value, const Type* type);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_CONVERSIONS_H_
