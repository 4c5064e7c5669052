// Stages as SPIR-V's execution models, and what Vulkan says of built-ins in them.

#ifndef TARGETS_VULKAN_MODELS_H_
#define TARGETS_VULKAN_MODELS_H_

#include <cstdint>
#include <optional>

#include "pipeline/core/stage.h"
#include "pipeline/core/unit.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::vulkan {

// Mesh shading is NVIDIA's where SPV_EXT_mesh_shader is not available. A library has no model.
spv::ExecutionModel ModelOf(const Unit& unit, Stage stage);

// Nothing for a kernel. A node is a compute shader to SPIR-V.
std::optional<Stage> StageOf(spv::ExecutionModel model);

// The stages in which a built-in input may change while the shader runs: a ray tracing call may
// move it to another lane, a hit shortens the ray, and a demotion makes it a helper.
Stages WhereVolatile(spv::BuiltIn built_in, uint32_t spirv_version);

// Whether the unit may have a shader of one of those stages.
bool MayBeVolatile(const Unit& unit, spv::BuiltIn built_in);

}  // namespace weft::vulkan

#endif  // TARGETS_VULKAN_MODELS_H_
