// Finds phis that always have the same value though a loop hides it, because each depends on
// itself. They come about when one member of a struct is traced twice, and cost a register each.
//
//   %a = phi [0, entry], [%a2, latch]     %a2 = phi [%a, header], [%x, then]
//   %b = phi [0, entry], [%b2, latch]     %b2 = phi [%b, header], [%x, then]

#ifndef PASSES_REMOVE_REDUNDANCY_TWIN_PHIS_H_
#define PASSES_REMOVE_REDUNDANCY_TWIN_PHIS_H_

#include "pipeline/analysis/flow_graph.h"

namespace weft::remove_redundancy {

// Says whether it merged any.
bool MergeTwinPhis(const FlowGraph& graph);

}  // namespace weft::remove_redundancy

#endif  // PASSES_REMOVE_REDUNDANCY_TWIN_PHIS_H_
