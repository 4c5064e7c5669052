// Declares templates and their specializations. A template's signature is read once with its
// parameters unknown, for the patterns that deduction needs; instances.h reads it again for each
// use. Functions that return false or null have reported an error.

#ifndef PASSES_PARSE_HLSL_SEMA_TEMPLATES_H_
#define PASSES_PARSE_HLSL_SEMA_TEMPLATES_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// A template with no name or parameters yet. The current scope becomes that of its parameters.
Template& BeginTemplate(Sema& sema, Annotations annotations, Position at);
// Binds parameter `index` to its pattern.
void DeclareTemplateParameter(Sema& sema, const TemplateParameter& parameter, Position at,
                              unsigned index);

// What a name among a template's arguments tells of them, without their being checked.
struct NameInArgument {
  bool is_dependent;
  bool may_take_arguments;  // so that a `<` after it opens a list
};
NameInArgument ClassifyInArgument(Sema& sema, const Name* name);
// An argument that depends on the parameters. `alone` is its one name, if that is all of it.
TemplateArgument DependentValue(Sema& sema, const Name* alone);
TemplateArgument ValueArgument(Sema& sema, Expr* value);

// A template of aliases, or a new one of structs.
void DeclareTypeTemplate(Sema& sema, Template& generic);
// Declares a template of structs, or defines the one that was declared before.
void DeclareRecordTemplate(Sema& sema, Template& generic);
// The template that `special` partially specializes, which `home` must declare in the same form.
Template* FindPrimary(Sema& sema, Scope* home, const Template& special);
// Names a template of functions or variables, and returns the scope that is to declare it.
Scope* NameTemplate(Sema& sema, Template& generic, const Specifiers& specifiers,
                    const Declarator& declarator);
void SetPatterns(Template& generic, const Type* result, const Function& signature);

// What `template <>` gives a definition of its own.
UserRecord* SpecializeRecord(Sema& sema, const Resolved& resolved);
Variable* SpecializeVariable(Sema& sema, const Declarator& declarator,
                             llvm::ArrayRef<TemplateArgument> given);
Function* SpecializeFunction(Sema& sema, const Function& special,
                             llvm::ArrayRef<TemplateArgument> given, bool defines);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_TEMPLATES_H_
