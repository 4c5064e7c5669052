#include "pipeline/analysis/irreducible_cycles.h"

#include <numeric>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/analysis/merge_markers.h"

namespace weft {
namespace {

// Splits sets of blocks into strongly connected components by Kosaraju's method, whose first
// search is the one that ordered them.
class Components {
 public:
  explicit Components(const FlowGraph& graph) : graph_(graph), marks_(graph.size()) {}

  // Those of two or more blocks.
  std::vector<std::vector<Node>> Of(const std::vector<Node>& blocks) {
    const int unseen = ++last_mark_;
    const int seen = ++last_mark_;
    for (const Node node : blocks) marks_[node] = unseen;
    std::vector<std::vector<Node>> components;
    for (const Node root : llvm::reverse(Postorder(blocks, unseen, seen))) {
      if (marks_[root] != seen) continue;
      marks_[root] = ++last_mark_;
      std::vector<Node> component = {root};
      for (size_t i = 0; i < component.size(); ++i) {
        for (const Node from : graph_.predecessors(component[i])) {
          if (marks_[from] != seen) continue;
          marks_[from] = last_mark_;
          component.push_back(from);
        }
      }
      if (component.size() == 1) continue;
      llvm::sort(component);
      components.push_back(std::move(component));
    }
    return components;
  }

  // For a block of a component that was just found.
  bool IsEntry(Node node) const {
    return llvm::any_of(graph_.predecessors(node),
                        [&](Node from) { return marks_[from] != marks_[node]; });
  }

 private:
  const std::vector<Node>& Postorder(const std::vector<Node>& blocks, int unseen, int seen) {
    postorder_.clear();
    llvm::SmallVector<std::pair<Node, llvm::ArrayRef<Node>>, 32> path;
    const auto visit = [&](Node node) {
      if (marks_[node] != unseen) return;
      marks_[node] = seen;
      path.emplace_back(node, graph_.successors(node));
    };
    for (const Node root : blocks) {
      visit(root);
      while (!path.empty()) {
        llvm::ArrayRef<Node>& left = path.back().second;
        if (left.empty()) {
          postorder_.push_back(path.pop_back_val().first);
        } else {
          visit(left.consume_front());
        }
      }
    }
    return postorder_;
  }

  const FlowGraph& graph_;
  std::vector<int> marks_;
  std::vector<Node> postorder_;
  int last_mark_ = 0;
};

}  // namespace

std::vector<IrreducibleCycle> FindIrreducibleCycles(const FlowGraph& graph) {
  std::vector<IrreducibleCycle> cycles;
  if (graph.FindIrreducibleEntry() == kNoNode) return cycles;

  Components components(graph);
  std::vector<std::vector<Node>> level = {std::vector<Node>(graph.size())};
  std::iota(level[0].begin(), level[0].end(), 0);
  for (unsigned depth = 0; depth < kMaxConstructDepth && !level.empty(); ++depth) {
    for (const std::vector<Node>& blocks : std::exchange(level, {})) {
      for (std::vector<Node>& component : components.Of(blocks)) {
        std::vector<Node> entries;
        std::vector<Node>& inside = level.emplace_back();
        for (const Node node : component)
          (components.IsEntry(node) ? entries : inside).push_back(node);
        if (entries.size() > 1) cycles.push_back({std::move(component), std::move(entries)});
      }
    }
  }
  return cycles;
}

}  // namespace weft
