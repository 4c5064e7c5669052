// The nodes of work graphs, as compute shaders of SPV_AMDX_shader_enqueue.

#ifndef PASSES_ENTRY_POINTS_SPIRV_NODES_H_
#define PASSES_ENTRY_POINTS_SPIRV_NODES_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"
#include "passes/entry_points/shader.h"

namespace weft::entry_points {

// Fails after reporting an error.
bool AddNodeModes(Unit& unit, const Shader& node, llvm::Function& entry);

// Gives each of a node's inputs and outputs a `variable` whose type is its array of payloads. That
// of an output is only a `pointee`.
void DeclareNodePayloads(const Shader& node, llvm::Function& entry,
                         llvm::MutableArrayRef<Declaration> ports);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_NODES_H_
