// Functions: their signatures, redeclarations and bodies.

#ifndef PASSES_PARSE_HLSL_SEMA_FUNCTIONS_H_
#define PASSES_PARSE_HLSL_SEMA_FUNCTIONS_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// A function that has no signature yet, and is not declared.
Function& NewFunction(Sema& sema, const Declarator& declarator);
// `type` has the declarator's bounds.
Variable& NewParameter(Sema& sema, Function& function, const Specifiers& specifiers,
                       const Declarator& declarator, const Type* type);
// `parameters` are the function's so far. Those of the pack are named after it, as `values[0]`.
void AddParameterPack(Sema& sema, Function& function, ParameterPack pack,
                      llvm::ArrayRef<Variable*> parameters);
// In the current scope.
void DeclareParameters(Sema& sema, llvm::ArrayRef<Variable*> parameters,
                       llvm::ArrayRef<ParameterPack> packs);
void SetSignature(Sema& sema, Function& function, const Specifiers& specifiers, const Type* result,
                  llvm::ArrayRef<Variable*> parameters, Annotations annotations);

// Declares a function in `owner`, or merges it into its earlier declaration, and returns the one
// that stays. `defines` says that a body follows. Null if it cannot be defined there.
Function* DeclareFunction(Sema& sema, Scope* owner, Function& function, bool defines);

bool HaveSameParameters(const Function& a, const Function& b);
// A definition brings the parameters' names and semantics. Default arguments and attributes come
// from any declaration.
void Merge(Sema& sema, Function& earlier, const Function& later, bool defines);

// Keeps the body that starts there for later, if this is no time to check it: an instance's waits
// for a call, and a method's for the end of the outermost struct. Returns whether it did.
bool DeferBody(Sema& sema, Function& function, const Scope* owner, TokenIndex start);
void CheckDeferredBody(Sema& sema, Function& function);
// `read` reads the braces.
void CheckBody(Sema& sema, Function& function, llvm::function_ref<Stmt*()> read);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_FUNCTIONS_H_
