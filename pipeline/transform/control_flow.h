// The few changes to the graph of blocks that optimizers may make. None of them threads a jump or
// bypasses a join, so lanes meet where they met before.

#ifndef PIPELINE_TRANSFORM_CONTROL_FLOW_H_
#define PIPELINE_TRANSFORM_CONTROL_FLOW_H_

#include <vector>

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"

namespace weft {

// The reachable blocks, each before its successors except along the edges that close a cycle.
std::vector<llvm::BasicBlock*> ReversePostOrder(llvm::Function& function);

// Ends `block` with a jump to `target`, or with `unreachable` if that is null. Phis lose the other
// edges, but none is erased; if the edge is new, its phis are the caller's to extend.
void KeepOnlyEdge(llvm::BasicBlock& block, llvm::BasicBlock* target);

bool RemoveUnreachableBlocks(llvm::Function& function);
// The same, and gives the reverse postorder of what is left.
std::vector<llvm::BasicBlock*> KeepReachableBlocks(llvm::Function& function, bool& changed);

// Removes unreachable blocks, replaces the token of what is no longer a loop by its parent, and
// joins each block to its only predecessor unless that leaves a loop's convergence region. Sets
// `order`, if given, to a reverse postorder of the result.
bool TidyBlocks(llvm::Function& function, std::vector<llvm::BasicBlock*>* order = nullptr);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_CONTROL_FLOW_H_
