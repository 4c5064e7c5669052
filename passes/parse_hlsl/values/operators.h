// What HLSL's operators and constructors compute, for generated code and for constants alike.

#ifndef PASSES_PARSE_HLSL_VALUES_OPERATORS_H_
#define PASSES_PARSE_HLSL_VALUES_OPERATORS_H_

#include <cstddef>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/values/value_builder.h"

namespace weft::hlsl {

// `-`, `~` or `!`.
llvm::Value* BuildUnary(ValueBuilder& builder, Tok op, Value operand);
// Both operands are of `type`.
llvm::Value* BuildBinary(ValueBuilder& builder, Tok op, const Type* type, llvm::Value* left,
                         llvm::Value* right);
// The condition is a scalar, or has the shape of `type`.
llvm::Value* BuildSelect(ValueBuilder& builder, const Type* type, llvm::Value* condition,
                         llvm::Value* yes, llvm::Value* no);
// A `type` from the scalars of `count` operands, for which it asks in turn.
llvm::Value* BuildConstruct(ValueBuilder& builder, const Type* type, size_t count,
                            llvm::function_ref<Value(size_t)> operand);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_VALUES_OPERATORS_H_
