// The names of types as DXC spells them, since engines that reflect a module look for those.

#ifndef PASSES_LAY_OUT_BUFFERS_NAMES_H_
#define PASSES_LAY_OUT_BUFFERS_NAMES_H_

#include <string>

#include "pipeline/ir/declaration.h"

namespace weft::lay_out_buffers {

// "Box" for `scene::Box<int>`.
llvm::StringRef StructName(DeclaredType type);

// "type.StructuredBuffer.v4float", for a buffer that still has its object type.
std::string BlockName(Declaration buffer);

}  // namespace weft::lay_out_buffers

#endif  // PASSES_LAY_OUT_BUFFERS_NAMES_H_
