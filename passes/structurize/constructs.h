// Lays a function out as its nest says, in one walk that opens and closes SPIR-V's constructs.

#ifndef PASSES_STRUCTURIZE_CONSTRUCTS_H_
#define PASSES_STRUCTURIZE_CONSTRUCTS_H_

#include <optional>

#include "passes/structurize/nest.h"
#include "pipeline/ir/location.h"

namespace weft::structurize {

// If constructs would nest deeper than SPIR-V allows, gives the place where, and leaves the
// function without a body.
std::optional<Location> BuildConstructs(const Nest& nest);

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_CONSTRUCTS_H_
