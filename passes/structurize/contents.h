// What the plan of a function's nest needs to know of each block's instructions, from one walk.

#ifndef PASSES_STRUCTURIZE_CONTENTS_H_
#define PASSES_STRUCTURIZE_CONTENTS_H_

#include <limits>
#include <vector>

#include "pipeline/analysis/flow_graph.h"

namespace weft::structurize {

inline constexpr Node kAfterAllNodes = std::numeric_limits<Node>::max();

struct Contents {
  unsigned instructions = 0;
  Node token_from = kAfterAllNodes;  // the first block that defines a token which this one uses
  bool needs_token = false;
  bool communicates = false;  // known only in a function whose loops say where they end
  bool is_switch = false;
  // Whether several blocks lead here only to return, and a copy is cheaper than a flag.
  bool is_shared_return = false;
};

// By node.
std::vector<Contents> ContentsOf(const FlowGraph& graph);

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_CONTENTS_H_
