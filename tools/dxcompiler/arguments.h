#ifndef TOOLS_DXCOMPILER_ARGUMENTS_H_
#define TOOLS_DXCOMPILER_ARGUMENTS_H_

#include <cstdint>

#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

Ref<IDxcCompilerArgs> MakeArguments();

// The command line that the older interfaces take in parts. Any part may be null. An entry point or
// a profile that is given here replaces the one among the arguments.
Status JoinArguments(Wide name, Wide entry, Wide profile, const Wide* arguments, uint32_t count,
                     const Define* defines, uint32_t define_count, IDxcCompilerArgs** out);

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_ARGUMENTS_H_
