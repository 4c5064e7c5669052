// The nodes of a work graph and their records, as SPV_AMDX_shader_enqueue declares them.

#ifndef PIPELINE_SPIRV_NODES_H_
#define PIPELINE_SPIRV_NODES_H_

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/types.h"

namespace weft::spirv {

struct NodeId {
  std::string name;
  uint32_t index = 0;

  auto operator<=>(const NodeId&) const = default;
};

// A node's input, or one of its outputs.
struct Records {
  const Type* array = nullptr;
  uint32_t most = 1;  // for one workgroup

  // Of an output.
  NodeId first_node = {};
  Id counts_toward = 0;  // the array whose limit it shares, or its own
};

struct Node {
  using Grid = std::array<uint32_t, 3>;

  Id function = 0;
  NodeId id;  // the name is that of the function, which need not be the entry point's
  bool is_coalescing = false;
  std::optional<Grid> grid;
  std::optional<Grid> max_grid;
  uint32_t max_recursion = 0;
  std::optional<NodeId> shares_input_of;

  Id input_variable = 0;
  std::optional<Records> input;
  std::optional<Place> grid_field;  // in an input record
};

struct Graph {
  const Node* NodeOf(Id function) const;
  const Records* OutputOf(const Type& array) const;

  std::vector<Node> nodes;
  std::vector<Records> outputs;  // of all of them
};

Graph ReadGraph(const Module& module, const Definitions& definitions, const Annotations& notes,
                const Types& types);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_NODES_H_
