// Variables, fields and constant buffers, and where each is stored. The grammar declares a
// variable, initializes it if it has a value, and finishes it.

#ifndef PASSES_PARSE_HLSL_SEMA_VARIABLES_H_
#define PASSES_PARSE_HLSL_SEMA_VARIABLES_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// `type` has the declarator's bounds.
Variable& DeclareVariable(Sema& sema, const Specifiers& specifiers, const Declarator& declarator,
                          const Type* type, Annotations annotations);
// `read` reads the value, which stands at `at`, for the variable's type.
void Initialize(Sema& sema, Variable& variable, Position at, llvm::function_ref<Expr*()> read);
// Of one that is `constexpr`.
void RequireConstantValue(Sema& sema, const Variable& variable);
void FinishVariable(Sema& sema, Variable& variable, std::optional<int64_t> bit_width);

// The static member that `A::name` defines outside its struct, or null after an error.
Variable* FindStaticMember(Sema& sema, const Declarator& declarator);

// An expression whose type `auto` takes.
Expr* DeducedValue(Sema& sema, Expr* value);
// Converts a value for a variable of this type, whose length it may give.
Expr* InitialValue(Sema& sema, Expr* value, const Type* type);

// A cbuffer or a tbuffer. Its members, which `read` reads, are names of the scope around it.
Variable& DefineBufferBlock(Sema& sema, const Declarator& declarator, bool is_texture,
                            Annotations annotations, llvm::function_ref<void()> read);
// After the last declaration.
void FinishGlobals(Sema& sema);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_VARIABLES_H_
