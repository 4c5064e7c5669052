#include "pipeline/analysis/flow_graph.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {

FlowGraph::FlowGraph(llvm::Function& function) {
  Number(function);
  for (Node from = 0; from < size(); ++from) {
    for (const llvm::BasicBlock* successor : llvm::successors(block(from))) {
      const Node to = node(successor);
      auto& sources = nodes_[to].predecessors;
      if (!sources.empty() && sources.back() == from) continue;
      sources.push_back(from);
      nodes_[from].successors.push_back(to);
    }
  }
  FindDominators(function);
}

// Visits the last successor first, which numbers blocks in the order of the source.
void FlowGraph::Number(llvm::Function& function) {
  llvm::SmallVector<std::pair<llvm::BasicBlock*, unsigned>, 32> path;
  llvm::SmallVector<llvm::BasicBlock*, 32> postorder;
  const auto visit = [&](llvm::BasicBlock* block) {
    if (numbers_.try_emplace(block, kNoNode).second) {
      path.emplace_back(block, block->getTerminator()->getNumSuccessors());
    }
  };
  visit(&function.getEntryBlock());
  while (!path.empty()) {
    auto& [block, left] = path.back();
    if (left > 0) {
      visit(block->getTerminator()->getSuccessor(--left));
    } else {
      postorder.push_back(path.pop_back_val().first);
    }
  }
  nodes_.reserve(postorder.size());
  for (llvm::BasicBlock* block : llvm::reverse(postorder)) {
    numbers_[block] = size();
    nodes_.push_back({.block = block});
  }
}

void FlowGraph::FindDominators(llvm::Function& function) {
  preorder_.resize(nodes_.size());
  if (size() == 1) return;
  const llvm::DominatorTree tree(function);
  for (Node child = size() - 1; child > 0; --child) {
    const Node parent = node(tree.getNode(block(child))->getIDom()->getBlock());
    nodes_[child].immediate_dominator = parent;
    nodes_[parent].count += nodes_[child].count;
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
