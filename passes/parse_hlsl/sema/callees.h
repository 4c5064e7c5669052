// Finds the functions that the name before a call's parentheses may mean.

#ifndef PASSES_PARSE_HLSL_SEMA_CALLEES_H_
#define PASSES_PARSE_HLSL_SEMA_CALLEES_H_

#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

struct Callee {
  llvm::StringRef name;
  Position position = Position::kNone;
  llvm::ArrayRef<Symbol*> overloads = {};  // from SymbolTable::Keep
  llvm::StringRef builtin = {};            // the built-in function or method of this name, if any
  const Type* builtin_owner = nullptr;     // of a built-in method
  bool is_qualified = false;               // or a member, so that the arguments add no overloads
  Expr* object = nullptr;
  std::optional<TemplateArguments> template_arguments = {};

  bool empty() const { return overloads.empty() && builtin.empty(); }
  // Whether a `<` after it opens template arguments.
  bool takes_template_arguments() const;
};

// For a name that is declared.
Callee FindFunction(Sema& sema, const Resolved& resolved);
// The methods that `object.name` may be.
Callee FindMethod(Sema& sema, Expr* object, llvm::StringRef name, Position at);
// For `object(...)`.
Callee FindCallOperator(Sema& sema, Expr* object, Position at);

// Whether a call of this variable's name means an intrinsic: a variable called `distance` does not
// hide the function.
bool CallsIntrinsicInstead(Sema& sema, const Variable& variable, const Resolved& resolved);

// As in C++, a function is also sought in the namespaces of its arguments' types, where a template
// finds those too that were declared after it.
void AddAssociated(Sema& sema, Callee& callee, llvm::ArrayRef<Expr*> arguments);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_CALLEES_H_
