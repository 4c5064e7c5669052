// Makes the nodes of expressions, and folds those that are constants.

#ifndef PASSES_PARSE_HLSL_SEMA_NODES_H_
#define PASSES_PARSE_HLSL_SEMA_NODES_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

// Its range is that of its operands, until the grammar gives it its own.
Expr* MakeNode(Sema& sema, Expr::Kind kind, const Type* type, Position at,
               llvm::ArrayRef<Expr*> operands = {});

// Stands for an expression whose fault is reported: by this, or before.
Expr* MakeError(Sema& sema, Position at, const llvm::Twine& message);
Expr* MakeError(Sema& sema);

Expr* MakeInteger(Sema& sema, int64_t value, const Type* type, Position at);
Expr* MakeReal(Sema& sema, double value, Scalar scalar, Position at);
Expr* MakeString(Sema& sema, const Name* text, Position at);
// A number as it is spelled.
Expr* MakeNumber(Sema& sema, llvm::StringRef spelling, Position at);
Expr* MakeSizeof(Sema& sema, const Type* type, Position at);

bool IsConstant(Sema& sema, Expr* expr);
// A constant scalar as a literal; any other expression as it is.
Expr* Fold(Sema& sema, Expr* expr);
// Reports an error if the expression, which is `what`, is no constant integer.
std::optional<int64_t> ConstantInteger(Sema& sema, Expr* expr, llvm::StringRef what);

inline std::string Quoted(const Type* type) { return "'" + type->ToString() + "'"; }

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_NODES_H_
