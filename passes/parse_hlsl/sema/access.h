// Names, members, swizzles and subscripts: the expressions that may be assigned to.

#ifndef PASSES_PARSE_HLSL_SEMA_ACCESS_H_
#define PASSES_PARSE_HLSL_SEMA_ACCESS_H_

#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

Expr* CheckReference(Sema& sema, Variable& variable, Position at);
Expr* CheckThis(Sema& sema, Position at);
Expr* CheckMember(Sema& sema, Expr* object, const Name* name, Position at);
Expr* CheckSwizzle(Sema& sema, Expr* operand, llvm::StringRef letters, Position at);
Expr* CheckSubscript(Sema& sema, Expr* container, Expr* index, Position at);
Expr* CheckHeapElement(Sema& sema, const Heap& heap, Expr* index, Position at);
// The `object.Base::` of `object.Base::member`.
Expr* CheckAsBase(Sema& sema, Expr* object, const Name* base, Position at);

// A ConstantBuffer<T> stands for its T. Anything else stands for itself.
Expr* Contents(Sema& sema, Expr* expr);
Expr* ToBase(Sema& sema, Expr* object, const Type* base);
// A static member of `object`, which is still evaluated.
Expr* AfterEffectsOf(Sema& sema, Expr* object, Expr* member);

// Notes a write to `target`, or reports that one cannot `action` it and returns false.
bool MarkWritten(Sema& sema, Expr* target, llvm::StringRef action);
// Notes that `target` needs memory.
void MarkAddressed(Sema& sema, Expr* target);
// Notes that `target` may be written, even if it is `const`. With `method`, that holds only if the
// method writes to its object, which may be known only later.
void MarkLent(Sema& sema, Expr* target, Function* method = nullptr);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_ACCESS_H_
