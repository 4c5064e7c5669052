// Where DXC's `Load<T>` and `Store<T>` find the parts of a value in a byte-address buffer. A
// struct's members lie as in a structured buffer, but nothing pads the inside of an array of
// numbers or of a matrix.

#ifndef PASSES_PARSE_HLSL_BUILTINS_RAW_LAYOUT_H_
#define PASSES_PARSE_HLSL_BUILTINS_RAW_LAYOUT_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/types/type.h"
#include "pipeline/core/options.h"

namespace weft::hlsl {

struct RawPart {
  const Type* type;
  uint32_t offset;
};
using RawParts = llvm::SmallVector<RawPart, 16>;

// The members of a struct, or the elements of an array.
RawParts RawPartsOf(const Type* type, LayoutRules flag);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_RAW_LAYOUT_H_
