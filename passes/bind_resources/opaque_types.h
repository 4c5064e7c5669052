// The SPIR-V types of textures, typed buffers, samplers and acceleration structures.

#ifndef PASSES_BIND_RESOURCES_OPAQUE_TYPES_H_
#define PASSES_BIND_RESOURCES_OPAQUE_TYPES_H_

#include <optional>

#include "passes/bind_resources/resource.h"
#include "pipeline/core/unit.h"

namespace weft::bind_resources {

// The type of one descriptor of any other resource. Gives nothing after reporting an error.
std::optional<DeclaredType> OpaqueType(Unit& unit, const Resource& resource);

// Vulkan wants a written texel to have all the components of the image's format, of which
// `vk::image_format` may name more than the element type has. The rest are zeros.
void PadWrittenTexels(const Resource& image);

}  // namespace weft::bind_resources

#endif  // PASSES_BIND_RESOURCES_OPAQUE_TYPES_H_
