// Decides where each loop ends. A loop has one merge block, but its exits may lead to many blocks:
// those of `if (found) { ...; break; }` lie outside the cycle. Drawing them into the loop lets
// every exit be a plain `break`.

#ifndef PASSES_STRUCTURIZE_LOOP_EXITS_H_
#define PASSES_STRUCTURIZE_LOOP_EXITS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/structurize/contents.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::structurize {

// Widens each region until its exits lead to one block, as far as that moves no convergent call
// and leaves the code after the loop outside it.
void WidenLoops(const FlowGraph& graph, llvm::ArrayRef<Contents> contents,
                ConvergenceRegions& regions);

}  // namespace weft::structurize

#endif  // PASSES_STRUCTURIZE_LOOP_EXITS_H_
