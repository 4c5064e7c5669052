// The types that built-in templates give: vector<T, N>, Texture2D<T>, vk::SpirvType<...> and so on.

#ifndef PASSES_PARSE_HLSL_SEMA_BUILTIN_TEMPLATES_H_
#define PASSES_PARSE_HLSL_SEMA_BUILTIN_TEMPLATES_H_

#include "passes/parse_hlsl/sema/types.h"

namespace weft::hlsl {

const Type* ApplyBuiltin(Sema& sema, const BuiltinTemplate& generic,
                         llvm::ArrayRef<TemplateArgument> arguments, const TemplateUse& use);

// If `function` is a [[vk::ext_type_def]], gives its number a type.
void DeclareTypeDefinition(Sema& sema, const Function& function);
// If `function` is a [[vk::ext_type_def]], defines its type, with these arguments as operands.
void NoteTypeDefinition(Sema& sema, const Function& function, llvm::ArrayRef<Expr*> arguments);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_BUILTIN_TEMPLATES_H_
