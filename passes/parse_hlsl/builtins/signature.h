// From a row's form to the one signature that a call's arguments select, and to words.

#ifndef PASSES_PARSE_HLSL_BUILTINS_SIGNATURE_H_
#define PASSES_PARSE_HLSL_BUILTINS_SIGNATURE_H_

#include <optional>
#include <string>

#include "passes/parse_hlsl/builtins/row.h"

namespace weft::hlsl {

std::optional<BuiltinSignature> Instantiate(TypeTable& types, const BuiltinRow& row,
                                            const BuiltinUse& use);

// Such as "T lerp(T, T, T), where T is a scalar, vector or matrix of half or float".
std::string Describe(const BuiltinRow& row, const Type* object);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_SIGNATURE_H_
