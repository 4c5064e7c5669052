// The types that qualifiers, bounds, template arguments and `decltype` spell.

#ifndef PASSES_PARSE_HLSL_SEMA_TYPES_H_
#define PASSES_PARSE_HLSL_SEMA_TYPES_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// Adds a word such as `static` or `row_major`.
void AddQualifier(Specifiers& specifiers, const Name& word, Position at);
// The specifiers' type with their qualifiers.
const Type* QualifiedType(Sema& sema, const Specifiers& specifiers);
// The same where no name follows, so that deduction sees a `const`.
const Type* QualifiedPattern(Sema& sema, const Specifiers& specifiers);

// Gives a matrix that names no orientation the one in force.
const Type* Orient(Sema& sema, const Type* type, bool row_major);
// The type that a typedef with these specifiers names.
const Type* AliasedType(Sema& sema, const Specifiers& specifiers);

// One of an array's bounds; `length` is null in `[]`.
TemplateArgument ArrayBound(Sema& sema, Expr* length);
// The outermost bound comes first.
const Type* ArrayOf(Sema& sema, const Type* element, llvm::ArrayRef<TemplateArgument> bounds,
                    Position at);

const Type* DeclaredTypeOf(Sema& sema, Expr* value);

// Where a template of types is used.
struct TemplateUse {
  Position name;
  Position after;  // its arguments
  bool row_major_by_default;
};
// `generic<arguments>`, for a template of the user's or a built-in one.
const Type* ApplyTemplate(Sema& sema, Symbol& generic, const TemplateArguments& arguments,
                          const TemplateUse& use);
// Inside a template, its bare name is the instance. Null elsewhere.
const Type* EnclosingInstance(Sema& sema, const Template& generic);

// Whether there can be values of the type; reports why not.
bool RequireValueType(Sema& sema, const Type* type, Position at);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_TYPES_H_
