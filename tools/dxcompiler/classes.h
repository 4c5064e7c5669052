// The objects that DxcCreateInstance makes. `allocator` may be null, and is only for DXC's own
// library: weft allocates with malloc.

#ifndef TOOLS_DXCOMPILER_CLASSES_H_
#define TOOLS_DXCOMPILER_CLASSES_H_

#include <string>

#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

Ref<IDxcCompiler3> MakeCompiler(IMalloc* allocator);
Ref<IDxcUtils> MakeUtils(IMalloc* allocator);

// For when DXC's own is not there, since engines ask a validator for the version.
Ref<IDxcValidator2> MakeAbsentValidator(std::string reason);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_CLASSES_H_
