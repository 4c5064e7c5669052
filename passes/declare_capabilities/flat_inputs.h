// A built-in integer input must be Flat in a pixel shader and must not be in a vertex shader, and a
// library may have both.

#ifndef PASSES_DECLARE_CAPABILITIES_FLAT_INPUTS_H_
#define PASSES_DECLARE_CAPABILITIES_FLAT_INPUTS_H_

#include "pipeline/spirv/module.h"

namespace weft::passes {

// Takes Flat off the inputs of vertex shaders, which get their own copy of any that a pixel shader
// reads too. The entry points must list their interfaces.
void UnflattenVertexInputs(spirv::Module& module);

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_FLAT_INPUTS_H_
