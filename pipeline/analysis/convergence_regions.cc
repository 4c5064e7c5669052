#include "pipeline/analysis/convergence_regions.h"

#include <cassert>
#include <numeric>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"

namespace weft {
namespace {

Node FindRoot(std::vector<Node>& links, Node node) {
  while (links[node] != node) node = links[node] = links[links[node]];
  return node;
}

}  // namespace

ConvergenceRegions::ConvergenceRegions(const FlowGraph& graph, Tokens tokens)
    : graph_(graph), regions_(graph.size(), 0), parents_(graph.size(), 0) {
  parents_[0] = kNoNode;
  std::vector<Node> outermost(graph.size());
  std::iota(outermost.begin(), outermost.end(), 0);
  const bool has_tokens =
      tokens == Tokens::kFollow &&
      llvm::Intrinsic::getDeclarationIfExists(
          graph.block(0)->getModule(), llvm::Intrinsic::experimental_convergence_loop) != nullptr;
  for (Node header = graph.size() - 1; header > 0; --header) {
    if (graph.IsLoopHeader(header))
      Discover(header, has_tokens ? Token(header) : nullptr, outermost);
  }
}

// Walks back to the header from its back edges and from the uses of its token. Inner regions are
// known by now, and `outermost` steps over each at once.
void ConvergenceRegions::Discover(Node header, const llvm::Instruction* token,
                                  std::vector<Node>& outermost) {
  regions_[header] = header;
  llvm::SmallVector<Node, 16> work(graph_.predecessors(header));
  if (token != nullptr) {
    for (const llvm::User* user : token->users()) {
      work.push_back(graph_.node(llvm::cast<llvm::Instruction>(user)->getParent()));
    }
  }
  while (!work.empty()) {
    Node node = work.pop_back_val();
    if (node == kNoNode || !graph_.Dominates(header, node)) continue;
    node = FindRoot(outermost, node);
    if (node == header) continue;
    outermost[node] = header;
    (IsHeader(node) ? parents_ : regions_)[node] = header;
    llvm::append_range(work, graph_.predecessors(node));
  }
}

bool ConvergenceRegions::Contains(Node header, Node node) const {
  Node around = region(node);
  while (around > header) around = parent(around);
  return around == header;
}

std::vector<Node> ConvergenceRegions::Headers() const {
  std::vector<Node> headers;
  for (Node node = 0; node < graph_.size(); ++node) {
    if (IsHeader(node)) headers.push_back(node);
  }
  return headers;
}

std::vector<Node> ConvergenceRegions::Blocks(Node header) const {
  std::vector<Node> blocks;
  const llvm::ArrayRef<Node> dominated = graph_.dominated(header);
  for (size_t i = 0; i < dominated.size();) {
    // A block under one of the region's is outside if its own region began before the header.
    const Node node = dominated[i];
    const bool inside = node == header || Level(node) >= header;
    if (inside) blocks.push_back(node);
    i += inside ? 1 : graph_.dominated(node).size();
  }
  llvm::sort(blocks);
  return blocks;
}

llvm::ConvergenceControlInst* ConvergenceRegions::Token(Node header) const {
  for (llvm::Instruction& instruction : *graph_.block(header)) {
    auto* token = llvm::dyn_cast<llvm::ConvergenceControlInst>(&instruction);
    if (token != nullptr && (header == 0 ? token->isEntry() : token->isLoop())) return token;
  }
  return nullptr;
}

void ConvergenceRegions::Widen(Node header, Node node) {
  assert(IsHeader(header) && graph_.Dominates(header, node));
  for (const Node member : graph_.dominated(node)) {
    Node& around = (IsHeader(member) ? parents_ : regions_)[member];
    if (!graph_.Dominates(node, around)) around = header;
  }
}

void ConvergenceRegions::Print(llvm::raw_ostream& out) const {
  std::vector<llvm::SmallVector<Node, 4>> members(graph_.size());
  for (Node node = 1; node < graph_.size(); ++node) {
    members[Level(node)].push_back(node);
  }
  llvm::SmallVector<std::pair<Node, unsigned>, 8> work = {{0, 0}};
  while (!work.empty()) {
    const auto [header, depth] = work.pop_back_val();
    out.indent(2 * depth) << (header == 0 ? "function: " : "loop: ")
                          << BlockName(*graph_.block(header));
    for (const Node node : members[header]) {
      if (!IsHeader(node)) out << ' ' << BlockName(*graph_.block(node));
    }
    out << '\n';
    for (const Node node : llvm::reverse(members[header])) {
      if (IsHeader(node)) work.emplace_back(node, depth + 1);
    }
  }
}

}  // namespace weft
