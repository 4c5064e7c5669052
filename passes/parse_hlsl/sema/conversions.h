// Which types convert to which, and how well. These are DXC's rules, not those of C++.

#ifndef PASSES_PARSE_HLSL_SEMA_CONVERSIONS_H_
#define PASSES_PARSE_HLSL_SEMA_CONVERSIONS_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/types/type.h"

namespace weft::hlsl {

bool ConvertsImplicitly(const Type* from, const Type* to, unsigned hlsl_version);
bool ConvertsExplicitly(const Type* from, const Type* to);

// Whether the numeric shape `from` splats, truncates or reshapes to `to`.
bool ShapeConverts(const Type* from, const Type* to);

// The shape in which a binary operator works on two numeric types, or null.
const Type* CommonShape(const Type* left, const Type* right);

// The cost of an implicit conversion. Costs add up over a call's arguments, and any number of
// lesser faults cost less than one graver fault.
uint64_t ConversionCost(const Type* from, const Type* to);

// Whether `derived` is `base` or inherits from it.
bool DerivesFrom(const Type* derived, const Type* base);

// Whether a scalar of type `from` may lose range or digits as a `to`, because that is smaller.
bool Narrows(Scalar from, Scalar to);

// The types of the scalars and objects in `type`, as ValueBuilder::Flatten orders them. A numeric
// type stands for each of its components.
void AppendLeafTypes(const Type* type, llvm::SmallVectorImpl<const Type*>& leaves);

inline bool HasScalars(const Type* type) {
  return type->IsNumeric() || type->Is(Type::Kind::kEnum);
}
inline bool IsAggregate(const Type* type) {
  return type->Is(Type::Kind::kStruct) || type->Is(Type::Kind::kArray);
}
// Whether the type is made of scalars alone.
bool IsAllScalars(const Type* type);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_CONVERSIONS_H_
