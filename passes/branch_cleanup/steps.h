// The steps of `branch-cleanup`. Each returns whether it changed anything, after which a graph that
// it was given is stale.

#ifndef PASSES_BRANCH_CLEANUP_STEPS_H_
#define PASSES_BRANCH_CLEANUP_STEPS_H_

#include "llvm/IR/Function.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::branch_cleanup {

// Folds branches that have no choice, and rewrites the switches that SPIR-V cannot spell.
bool LegalizeTerminators(llvm::Function& function);

// Removes the blocks that only pass control and values on, except before a loop's header.
bool BypassEmptyBlocks(const FlowGraph& graph);

// Gives each cycle with several entries a header that chooses between them.
bool MakeReducible(const FlowGraph& graph);

}  // namespace weft::branch_cleanup

#endif  // PASSES_BRANCH_CLEANUP_STEPS_H_
