// In a template's signature, what depends on its parameters is a pattern. Deduction finds the
// arguments by matching types against those.

#ifndef PASSES_PARSE_HLSL_SEMA_PATTERNS_H_
#define PASSES_PARSE_HLSL_SEMA_PATTERNS_H_

#include <optional>
#include <vector>

#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

using PartialArguments = std::vector<std::optional<TemplateArgument>>;

const Type* NewPattern(Sema& sema, Pattern::Kind kind, Symbol* of = nullptr,
                       TemplateArguments arguments = {});

const Type* ParameterPattern(Sema& sema, unsigned index, bool is_pack);
// `pattern...`
const Type* ExpansionOf(Sema& sema, const TemplateArgument& pattern);
bool IsExpansion(const TemplateArgument& pattern);

inline bool IsDependent(const Type* type) { return type->Is(Type::Kind::kDependent); }
inline bool IsAuto(const Type* type) {
  return IsDependent(type) &&
         static_cast<const Pattern*>(type->record)->kind == Pattern::Kind::kAuto;
}

inline bool AnyIs(llvm::ArrayRef<TemplateArgument> arguments, Type::Kind kind) {
  return llvm::any_of(arguments, [&](const TemplateArgument& a) { return a.type->Is(kind); });
}

// Fills in what `actual` tells of `deduced`, but for the first `given`, which the user wrote.
// Returns false if the shapes differ or a parameter would get two values. A match may still prove
// wrong once the signature is read with the arguments.
bool Match(Sema& sema, const TemplateArgument& pattern, const TemplateArgument& actual,
           size_t given, PartialArguments& deduced);

// The same for two lists, as far as both go. An expansion at the end takes all that is left.
bool MatchAll(Sema& sema, llvm::ArrayRef<TemplateArgument> patterns,
              llvm::ArrayRef<TemplateArgument> actuals, size_t given, PartialArguments& deduced);

// Orders templates that match alike: the greater is the more specialized.
int Specificity(const Template& generic);

// The modifiers that make a type another argument for a template.
uint8_t QualifiersOf(const Type* type);
inline bool IsConst(const Type* type) { return QualifiersOf(type) == kConst; }

bool AreSame(const TemplateArgument& a, const TemplateArgument& b);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_PATTERNS_H_
