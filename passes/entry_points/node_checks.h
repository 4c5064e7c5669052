// What a node of a work graph must agree on with itself, for any target.

#ifndef PASSES_ENTRY_POINTS_NODE_CHECKS_H_
#define PASSES_ENTRY_POINTS_NODE_CHECKS_H_

#include <optional>

#include "passes/entry_points/shader.h"

namespace weft::entry_points {

// Fails after reporting an error.
bool CheckNode(Unit& unit, const Shader& node);

// Whether a parameter is an input, an output or records of a node.
bool IsOfNode(Declaration parameter);

// The output of `node` whose records `output` shares its limit with, if any.
std::optional<Declaration> SharedOutput(Declaration node, Declaration output);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_NODE_CHECKS_H_
