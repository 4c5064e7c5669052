// Other front ends read a built-in from a variable such as `@__spirv_BuiltInWorkgroupId`, in an
// address space that SPIR-V's inputs are not in.

#ifndef PASSES_EXPAND_OPENCL_FUNCTIONS_VARIABLES_H_
#define PASSES_EXPAND_OPENCL_FUNCTIONS_VARIABLES_H_

#include "pipeline/core/unit.h"

namespace weft::expand_opencl_functions {

// Makes each load from such a variable a load from a copy of `spirv.BuiltIn.NAME()`. Returns
// whether anything changed.
bool ExpandBuiltInVariables(Unit& unit);

}  // namespace weft::expand_opencl_functions

#endif  // PASSES_EXPAND_OPENCL_FUNCTIONS_VARIABLES_H_
