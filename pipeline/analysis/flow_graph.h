// A snapshot of a function's reachable blocks, numbered in reverse postorder. Nothing in it
// depends on the order of use lists, so passes that follow it give the same bytes for a unit that
// was saved and loaded again.

#ifndef PIPELINE_ANALYSIS_FLOW_GRAPH_H_
#define PIPELINE_ANALYSIS_FLOW_GRAPH_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"
#include "pipeline/ir/walk.h"

namespace weft {

// A block's number. The entry is 0, and only an edge that closes a cycle leads to a lower or equal
// number.
using Node = int;
inline constexpr Node kNoNode = -1;

class FlowGraph {
 public:
  explicit FlowGraph(llvm::Function& function);

  Node size() const { return static_cast<Node>(nodes_.size()); }
  // Whether the function had no unreachable block.
  bool is_whole() const { return is_whole_; }
  llvm::BasicBlock* block(Node node) const { return nodes_[node].block; }
  // The same, for a walk that goes on with the next node, or with the one before.
  llvm::BasicBlock& Forwards(Node node) const { return Visit(node, 1); }
  llvm::BasicBlock& Backwards(Node node) const { return Visit(node, -1); }
  // kNoNode for a block of the function that is unreachable, or newer than the graph.
  Node node(const llvm::BasicBlock* block) const {
    return block->getNumber() < numbers_.size() ? numbers_[block->getNumber()] : kNoNode;
  }

  // Each neighbour is listed once: successors in the terminator's order, predecessors by number.
  llvm::ArrayRef<Node> successors(Node node) const { return nodes_[node].successors; }
  llvm::ArrayRef<Node> predecessors(Node node) const { return nodes_[node].predecessors; }

  Node immediate_dominator(Node node) const { return nodes_[node].immediate_dominator; }
  // `node` first, then all else that it dominates.
  llvm::ArrayRef<Node> dominated(Node node) const {
    return llvm::ArrayRef(preorder_).slice(nodes_[node].first, nodes_[node].count);
  }
  bool Dominates(Node a, Node b) const {
    return nodes_[b].first - nodes_[a].first < nodes_[a].count;
  }
  Node CommonDominator(Node a, Node b) const;
  // The dominance frontier of each node, computed on every call.
  std::vector<llvm::SmallVector<Node, 2>> Frontiers() const;

  bool IsBackEdge(Node from, Node to) const { return to <= from && Dominates(to, from); }
  bool IsLoopHeader(Node node) const;
  // A block where a cycle that is not a natural loop is entered, or kNoNode.
  Node FindIrreducibleEntry() const;

 private:
  struct Entry {
    llvm::BasicBlock* block = nullptr;
    llvm::SmallVector<Node, 2> successors;
    llvm::SmallVector<Node, 2> predecessors;
    Node immediate_dominator = kNoNode;
    unsigned first = 0;  // its range of `preorder_`
    unsigned count = 1;
  };

  llvm::BasicBlock& Visit(Node node, int step) const {
    return *PrefetchAhead(node, step, size(), [&](Node other) { return block(other); });
  }
  void FindDominators(const BlockSearch& search);
  void NumberDominatorTree();

  std::vector<Entry> nodes_;
  std::vector<Node> preorder_;  // of the dominator tree
  std::vector<Node> numbers_;   // by LLVM's number of the block
  bool is_whole_;
};

// "%name", or "%7" for a block without one, as the printed IR has it.
std::string BlockName(const llvm::BasicBlock& block);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_FLOW_GRAPH_H_
