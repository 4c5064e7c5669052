// The few changes to the graph of blocks that optimizers may make. None of them threads a jump or
// bypasses a join, so lanes meet where they met before.

#ifndef PIPELINE_TRANSFORM_CONTROL_FLOW_H_
#define PIPELINE_TRANSFORM_CONTROL_FLOW_H_

#include <vector>

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/ir/walk.h"

namespace weft {

// The reachable blocks, each before its successors except along the edges that close a cycle.
std::vector<llvm::BasicBlock*> ReversePostOrder(const BlockSearch& search);

// Ends `block` with a jump to `target`, or with `unreachable` if that is null. Phis lose the other
// edges, but none is erased; if the edge is new, its phis are the caller's to extend.
void KeepOnlyEdge(llvm::BasicBlock& block, llvm::BasicBlock* target);

bool RemoveUnreachableBlocks(llvm::Function& function);
// The same, where the blocks have been searched. What was found of the reachable ones still holds.
bool RemoveUnreachableBlocks(const BlockSearch& search);
bool RemoveUnreachableBlocks(const FlowGraph& graph);

// Removes unreachable blocks, replaces the token of what is no longer a loop by its parent, and
// joins each block to its only predecessor unless that leaves a loop's convergence region.
bool TidyBlocks(llvm::Function& function);
// The same, and sets `order` to a reverse postorder of the result.
bool TidyBlocks(const BlockSearch& search, std::vector<llvm::BasicBlock*>& order);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_CONTROL_FLOW_H_
