// `structurize` makes the merge blocks that it needs, so those that the source left are only in the
// way. Without them a row of `else if`s has one join, not one inside another:
//
//   e: %p = phi [1, %a], [2, %b]; br %j
//   j: %q = phi [%p, %e], [3, %c]          =>    j: %q = phi [1, %a], [2, %b], [3, %c]

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "passes/branch_cleanup/steps.h"

namespace weft::branch_cleanup {
namespace {

using Values = llvm::SmallVector<llvm::Value*, 4>;

// What the phis of a block take from each of its predecessors.
llvm::SmallDenseMap<Node, Values, 4> IncomingValues(const FlowGraph& graph, Node node) {
  llvm::SmallDenseMap<Node, Values, 4> incoming;
  for (const Node from : graph.predecessors(node)) incoming[from];
  for (const auto [index, phi] : llvm::enumerate(graph.block(node)->phis())) {
    for (const llvm::Use& use : phi.incoming_values()) {
      Values& values = incoming[graph.node(phi.getIncomingBlock(use))];
      if (values.size() == index) values.push_back(use.get());
    }
  }
  return incoming;
}

class Bypasser {
 public:
  explicit Bypasser(const FlowGraph& graph) : graph_(graph), leads_to_(graph.size(), kNoNode) {}

  bool Run() {
    for (Node node = graph_.size() - 1; node > 0; --node) {
      const llvm::ArrayRef<Node> sources = graph_.predecessors(node);
      if (leads_to_[node] != kNoNode || sources.back() >= node) continue;
      if (llvm::any_of(sources, [&](Node from) { return IsEmpty(from); })) BypassInto(node);
    }
    for (llvm::BasicBlock* block : bypassed_) block->dropAllReferences();
    for (llvm::BasicBlock* block : bypassed_) block->eraseFromParent();
    return !bypassed_.empty();
  }

 private:
  bool IsEmpty(Node node) const {
    if (node == 0 || graph_.predecessors(node).back() >= node) return false;
    if (graph_.block(node)->hasAddressTaken()) return false;
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(graph_.block(node)->getFirstNonPHIIt());
    return branch != nullptr && branch->isUnconditional();
  }

  bool PhisOnlyFeed(Node empty, Node target) const {
    for (const llvm::PHINode& phi : graph_.block(empty)->phis()) {
      for (const llvm::User* user : phi.users()) {
        const auto* other = llvm::dyn_cast<llvm::PHINode>(user);
        if (other == nullptr) return false;
        const Node node = graph_.node(other->getParent());
        if (node != target && leads_to_[node] != target) return false;
      }
    }
    return true;
  }

  // What the target's phis would take from each predecessor of `empty`.
  llvm::SmallDenseMap<Node, Values, 4> Compose(Node empty, const Values& passed_on) const {
    llvm::SmallDenseMap<const llvm::Value*, size_t, 4> own;
    for (const auto [index, phi] : llvm::enumerate(graph_.block(empty)->phis())) own[&phi] = index;
    llvm::SmallDenseMap<Node, Values, 4> composed = IncomingValues(graph_, empty);
    for (auto& [from, values] : composed) {
      Values result = passed_on;
      for (llvm::Value*& value : result) {
        if (const auto phi = own.find(value); phi != own.end()) value = values[phi->second];
      }
      values = std::move(result);
    }
    return composed;
  }

  void BypassInto(Node target) {
    llvm::SmallDenseMap<Node, Values, 4> incoming = IncomingValues(graph_, target);
    llvm::SmallVector<Node, 8> sources(graph_.predecessors(target));
    const size_t before = bypassed_.size();
    for (size_t i = 0; i < sources.size(); ++i) {
      const Node empty = sources[i];
      if (!IsEmpty(empty) || !PhisOnlyFeed(empty, target)) continue;
      llvm::SmallDenseMap<Node, Values, 4> composed = Compose(empty, incoming[empty]);
      // A phi cannot tell two edges from one block apart.
      const auto conflicts = [&](const auto& item) {
        const auto known = incoming.find(item.first);
        return known != incoming.end() && known->second != item.second;
      };
      if (llvm::any_of(composed, conflicts)) continue;
      for (const Node from : graph_.predecessors(empty)) {
        if (incoming.try_emplace(from, std::move(composed[from])).second) sources.push_back(from);
      }
      for (llvm::Use& use : llvm::make_early_inc_range(graph_.block(empty)->uses())) {
        use.set(graph_.block(target));
      }
      leads_to_[empty] = target;
      bypassed_.push_back(graph_.block(empty));
    }
    if (bypassed_.size() > before) RewritePhis(target, incoming);
  }

  void RewritePhis(Node target, llvm::SmallDenseMap<Node, Values, 4>& incoming) const {
    llvm::SmallVector<Node, 8> edges;
    for (const llvm::BasicBlock* from : llvm::predecessors(graph_.block(target))) {
      if (leads_to_[graph_.node(from)] == kNoNode) edges.push_back(graph_.node(from));
    }
    llvm::sort(edges);
    for (const auto [index, phi] : llvm::enumerate(graph_.block(target)->phis())) {
      phi.removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
      for (const Node from : edges) phi.addIncoming(incoming[from][index], graph_.block(from));
    }
  }

  const FlowGraph& graph_;
  std::vector<Node> leads_to_;  // of a block that has been bypassed
  std::vector<llvm::BasicBlock*> bypassed_;
};

}  // namespace

bool BypassEmptyBlocks(const FlowGraph& graph) { return Bypasser(graph).Run(); }

}  // namespace weft::branch_cleanup
