// HLSL's types in memory, by the rules of pipeline/layout.

#ifndef PASSES_PARSE_HLSL_TYPES_LAYOUT_H_
#define PASSES_PARSE_HLSL_TYPES_LAYOUT_H_

#include "passes/parse_hlsl/types/type.h"
#include "pipeline/layout/layout.h"

namespace weft::hlsl {

// By default, what `sizeof` counts. A type that holds no scalar takes no room.
layout::Extent ExtentOf(const Type* type, layout::Rules rules = layout::kPacked);

// The offsets are those of MemberTypes(), whatever attributes the fields have.
layout::StructLayout LayoutOf(const Record& record, layout::Rules rules);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_TYPES_LAYOUT_H_
