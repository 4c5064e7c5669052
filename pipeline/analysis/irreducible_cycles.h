// Finds the cycles that can be entered at more than one block.

#ifndef PIPELINE_ANALYSIS_IRREDUCIBLE_CYCLES_H_
#define PIPELINE_ANALYSIS_IRREDUCIBLE_CYCLES_H_

#include <vector>

#include "pipeline/analysis/flow_graph.h"

namespace weft {

struct IrreducibleCycle {
  std::vector<Node> blocks;   // strongly connected; by number
  std::vector<Node> entries;  // two or more of them
};

// A cycle comes before those that are left inside it once its entries are taken away. The search
// ends at the depth that SPIR-V can nest.
std::vector<IrreducibleCycle> FindIrreducibleCycles(const FlowGraph& graph);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_IRREDUCIBLE_CYCLES_H_
