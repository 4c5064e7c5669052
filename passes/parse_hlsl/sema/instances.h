// Makes instances of templates, by having their tokens read again with the arguments bound. A
// struct is completed only once its members are needed, and a function's body is read only if it is
// called.

#ifndef PASSES_PARSE_HLSL_SEMA_INSTANCES_H_
#define PASSES_PARSE_HLSL_SEMA_INSTANCES_H_

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/syntax/nesting.h"

namespace weft::hlsl {

// What stands for a built-in template in a list of template arguments.
const Type* AsArgument(Sema& sema, BuiltinTemplate& generic);

// The template that gave `type`, as an argument. A bare name may mean either: inside a template, or
// where all parameters have defaults, as those of `vector` have.
const Type* TemplateBehind(Sema& sema, const Type* type);

inline Nesting NestTemplate(Sema& sema, Position at) {
  return {sema.instances.depth, kMaxTemplateDepth, "templates", sema.reporter, at};
}

// Makes `name` stand for the argument in `scope`.
void BindArgument(Sema& sema, Scope* scope, const Name* name, const TemplateArgument& argument,
                  Position at);

// Null after an error.
Symbol* Instantiate(Sema& sema, Template& generic, llvm::ArrayRef<TemplateArgument> given,
                    Position at);
// The instance of a function template that the arguments call, or null and the reason. The type of
// the result is known only in an explicit specialization.
Function* Deduce(Sema& sema, Template& generic, llvm::ArrayRef<TemplateArgument> given,
                 llvm::ArrayRef<const Type*> arguments, Position at, std::string& why_not,
                 const Type* result);

// Gives an instance its members, if the type is one and lacks them.
void CompleteType(Sema& sema, const Type* type, Position at);
// The function is called, so its body is needed.
void Use(Sema& sema, Function& function, Position at);
// Null if the parameter has none.
Expr* DefaultOf(Sema& sema, Variable& parameter, Position at);

// After the last declaration: checks the bodies of the instances that are called.
void CheckUsedInstances(Sema& sema);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_INSTANCES_H_
