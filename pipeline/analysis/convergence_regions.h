// A loop's convergence region is its natural loop, the blocks that use its token, and the blocks on
// the way to those. A block runs once for each iteration of the regions around it, with all the
// lanes that reach it in that iteration (docs/control-flow.md).

#ifndef PIPELINE_ANALYSIS_CONVERGENCE_REGIONS_H_
#define PIPELINE_ANALYSIS_CONVERGENCE_REGIONS_H_

#include <vector>

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

// A region is named by its header. Node 0, which heads no loop, names the whole function.
class ConvergenceRegions {
 public:
  // Without tokens, the regions are the natural loops.
  enum class Tokens : uint8_t { kFollow, kIgnore };
  explicit ConvergenceRegions(const FlowGraph& graph, Tokens tokens = Tokens::kFollow);

  // The innermost region around a block. A header is in its own region.
  Node region(Node node) const { return regions_[node]; }
  bool IsHeader(Node node) const { return regions_[node] == node; }
  // The region around a region; kNoNode around the function's.
  Node parent(Node header) const { return parents_[header]; }
  // The innermost region around a block other than the one that it heads.
  Node Level(Node node) const { return IsHeader(node) ? parent(node) : region(node); }
  bool Contains(Node header, Node node) const;

  // Every region's header, each before those inside it.
  std::vector<Node> Headers() const;
  // The blocks of a region and of those inside it, by number.
  std::vector<Node> Blocks(Node header) const;
  // The entry or loop token of a region, or null.
  llvm::ConvergenceControlInst* Token(Node header) const;

  // Moves `node`, and all that it dominates, into the region `header`. All of the node's
  // predecessors must be in there already.
  void Widen(Node header, Node node);

  // One line for each region, indented by depth.
  void Print(llvm::raw_ostream& out) const;

 private:
  void Discover(Node header, const llvm::Instruction* token, std::vector<Node>& outermost);

  const FlowGraph& graph_;
  std::vector<Node> regions_;
  std::vector<Node> parents_;
};

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_CONVERGENCE_REGIONS_H_
