// Overload resolution. The candidate whose conversions cost least wins, except that, as in DXC, an
// intrinsic that takes the arguments at all wins over any function of the user's but a method.

#ifndef PASSES_PARSE_HLSL_SEMA_CALLS_H_
#define PASSES_PARSE_HLSL_SEMA_CALLS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/callees.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

// Whether some overload takes these arguments.
bool CanCall(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments);

Expr* CheckCall(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_CALLS_H_
