// Before HLSL 202x a number without a suffix has a literal type: it is 64 bits wide until it meets
// another type. What is made of literals alone has a literal type too, even if it is no constant.

#ifndef PASSES_PARSE_HLSL_SEMA_LITERALS_H_
#define PASSES_PARSE_HLSL_SEMA_LITERALS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

inline bool HasLiteralType(const Expr* expr) {
  return expr->type->IsNumeric() && IsLiteral(expr->type->scalar);
}
// Whether all are literals, but for conditions.
bool AreLiterals(llvm::ArrayRef<Expr*> arguments);

// `int`, or if their numbers are too large for it, the narrowest type that holds the values of
// those `expressions` that are literal integers.
Scalar IntegerHolding(Sema& sema, llvm::ArrayRef<Expr*> expressions);

// `c ? 1 : 2` has a literal type but no constant value. Left so, it would be computed in 64 bits.
// This gives it a narrower type in which it has the same value as a `target`.
void Retype(Sema& sema, Expr* expr, Scalar target);

// `select(c, 1, 2)` is a literal of the given shape, as `c ? 1 : 2` is one.
Expr* SelectLiteral(Sema& sema, const Type* shape, llvm::ArrayRef<Expr*> operands, Position at);

// A constant intrinsic of literal `arguments`, such as `max(1, 2)` or `sqrt(2.0)`, is a literal.
Expr* KeepLiteral(Sema& sema, Expr* call, llvm::ArrayRef<Expr*> arguments);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_LITERALS_H_
