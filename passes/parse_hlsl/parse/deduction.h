// Finds a template's arguments by matching types against the patterns in its signature.

#ifndef PASSES_PARSE_HLSL_PARSE_DEDUCTION_H_
#define PASSES_PARSE_HLSL_PARSE_DEDUCTION_H_

#include <optional>
#include <vector>

#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

using PartialArguments = std::vector<std::optional<TemplateArgument>>;

// Fills in what `actual` tells of `deduced`, but for the first `given`, which the user wrote.
// Returns false if the shapes differ or a parameter would get two values. A match may still prove
// wrong once the signature is parsed with the arguments.
bool Match(TypeTable& types, const TemplateArgument& pattern, const TemplateArgument& actual,
           size_t given, PartialArguments& deduced);

// The modifiers that make a type another argument for a template.
uint8_t QualifiersOf(const Type* type);
inline bool IsConst(const Type* type) { return QualifiersOf(type) == kConst; }

bool AreSame(const TemplateArgument& a, const TemplateArgument& b);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_DEDUCTION_H_
