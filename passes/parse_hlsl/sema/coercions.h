// Implicit conversions, casts, constructors and initializer lists.

#ifndef PASSES_PARSE_HLSL_SEMA_COERCIONS_H_
#define PASSES_PARSE_HLSL_SEMA_COERCIONS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

Expr* Convert(Sema& sema, Expr* expr, const Type* to);
Expr* Cast(Sema& sema, Expr* expr, const Type* to, Position at);
Expr* Condition(Sema& sema, Expr* expr);
// `T(operands)`, or with `is_list`, `{operands}`, which may give an array its length.
Expr* Construct(Sema& sema, const Type* type, llvm::ArrayRef<Expr*> operands, Position at,
                bool is_list);
// Gives an expression of a literal type the type that it has when it meets no other.
Expr* Settle(Sema& sema, Expr* expr);

// Converts, given that the types allow it.
Expr* Coerce(Sema& sema, Expr* expr, const Type* to);
void WarnOfLoss(Sema& sema, const Expr* expr, const Type* to);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_COERCIONS_H_
