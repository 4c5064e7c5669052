#include "pipeline/analysis/flow_graph.h"

#include <algorithm>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {

FlowGraph::FlowGraph(llvm::Function& function) : numbers_(function.getMaxBlockNumber(), kNoNode) {
  const BlockSearch search(function);
  is_whole_ = search.reaches_all();
  nodes_.reserve(search.postorder().size());
  for (const unsigned number : llvm::reverse(search.postorder())) {
    numbers_[number] = size();
    nodes_.push_back({.block = search[number].block});
  }
  for (const unsigned number : llvm::reverse(search.postorder())) {
    const Node from = numbers_[number];
    for (const unsigned successor : search.successors(number)) {
      const Node to = numbers_[successor];
      auto& sources = nodes_[to].predecessors;
      if (!sources.empty() && sources.back() == from) continue;
      sources.push_back(from);
      nodes_[from].successors.push_back(to);
    }
  }
  if (size() > 1) FindDominators(search);
  NumberDominatorTree();
}

// Semi-NCA, on places in the search's preorder. LLVM's DominatorTree would walk the blocks again.
void FlowGraph::FindDominators(const BlockSearch& search) {
  const auto node_at = [&](int place) { return numbers_[search.preorder()[place]]; };
  std::vector<int> place_of(size());
  std::vector<int> parent(size());
  std::vector<int> semi(size());
  for (int i = 0; i < size(); ++i) {
    place_of[node_at(i)] = semi[i] = i;
    parent[i] = place_of[numbers_[search[search.preorder()[i]].found_from]];
  }
  std::vector<int> ancestor = parent;  // in the forest of the places done so far
  std::vector<int> least = semi;       // the least semidominator on the way to `ancestor`
  llvm::SmallVector<int, 32> path;
  for (int i = size() - 1; i > 0; --i) {
    for (const Node predecessor : predecessors(node_at(i))) {
      const int from = place_of[predecessor];
      for (int step = from; step > i && ancestor[step] > i; step = ancestor[step]) {
        path.push_back(step);
      }
      while (!path.empty()) {
        const int step = path.pop_back_val();
        least[step] = std::min(least[step], least[ancestor[step]]);
        ancestor[step] = ancestor[ancestor[step]];
      }
      semi[i] = std::min(semi[i], least[from]);
    }
    least[i] = semi[i];
  }
  for (int i = 1; i < size(); ++i) {
    while (parent[i] > semi[i]) parent[i] = parent[parent[i]];
    nodes_[node_at(i)].immediate_dominator = node_at(parent[i]);
  }
}

void FlowGraph::NumberDominatorTree() {
  preorder_.resize(nodes_.size());
  for (Node child = size() - 1; child > 0; --child) {
    nodes_[immediate_dominator(child)].count += nodes_[child].count;
  }
  std::vector<unsigned> taken(nodes_.size(), 1);
  for (Node child = 1; child < size(); ++child) {
    const Node parent = immediate_dominator(child);
    nodes_[child].first = nodes_[parent].first + taken[parent];
    taken[parent] += nodes_[child].count;
    preorder_[nodes_[child].first] = child;
  }
}

Node FlowGraph::CommonDominator(Node a, Node b) const {
  if (b < a) std::swap(a, b);
  while (!Dominates(a, b)) a = immediate_dominator(a);
  return a;
}

std::vector<llvm::SmallVector<Node, 2>> FlowGraph::Frontiers() const {
  std::vector<llvm::SmallVector<Node, 2>> frontiers(size());
  for (Node join = 1; join < size(); ++join) {
    for (Node node : predecessors(join)) {
      for (; node != immediate_dominator(join); node = immediate_dominator(node)) {
        if (!frontiers[node].empty() && frontiers[node].back() == join) break;
        frontiers[node].push_back(join);
      }
    }
  }
  return frontiers;
}

bool FlowGraph::IsLoopHeader(Node node) const {
  return llvm::any_of(predecessors(node), [&](Node from) { return IsBackEdge(from, node); });
}

Node FlowGraph::FindIrreducibleEntry() const {
  for (Node to = 0; to < size(); ++to) {
    for (const Node from : predecessors(to)) {
      if (to <= from && !Dominates(to, from)) return to;
    }
  }
  return kNoNode;
}

std::string BlockName(const llvm::BasicBlock& block) {
  if (block.hasName()) return ("%" + block.getName()).str();
  std::string name;
  llvm::raw_string_ostream out(name);
  block.printAsOperand(out, /*PrintType=*/false);
  return name;
}

}  // namespace weft
