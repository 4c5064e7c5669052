// The types of operators' operands and results.

#ifndef PASSES_PARSE_HLSL_SEMA_OPERATORS_H_
#define PASSES_PARSE_HLSL_SEMA_OPERATORS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

Expr* CheckUnary(Sema& sema, Tok op, Expr* operand, Position at);
Expr* CheckIncrement(Sema& sema, Tok op, Expr* operand, bool is_postfix, Position at);
Expr* CheckBinary(Sema& sema, Tok op, Expr* left, Expr* right, Position at);
// `op` is `=`, or the operator before it.
Expr* CheckAssign(Sema& sema, Tok op, Expr* target, Expr* value, Position at);
Expr* CheckConditional(Sema& sema, Expr* condition, Expr* yes, Expr* no, Position at);
Expr* CheckComma(Sema& sema, llvm::ArrayRef<Expr*> operands, Position at);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_OPERATORS_H_
