#include "passes/structurize/loop_exits.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

// Code in a loop may run once for each iteration in which some lane leaves. These bound what is
// drawn in to save a flag: instructions after the loop's own test, and loops after any exit.
constexpr unsigned kMaxDrawnInstructions = 32;
constexpr unsigned kMaxDrawnLoops = 2;
constexpr unsigned kMaxCopiedInstructions = 4;

constexpr Node kNever = std::numeric_limits<Node>::max();

// What a block dominates, summed up. The numbers are those of the highest dominators involved, so
// one that is less than the block's own lies outside.
struct Subtree {
  unsigned instructions = 0;
  unsigned loops = 0;
  Node token_from = kNever;   // defines a token that it uses
  Node leads_under = kNever;  // dominates a block that it leads to
};

std::vector<Subtree> SumUp(const FlowGraph& graph, const ConvergenceRegions& regions,
                           const std::vector<bool>& shared_return) {
  std::vector<Subtree> subtrees(graph.size());
  for (Node node = graph.size() - 1; node > 0; --node) {
    Subtree& own = subtrees[node];
    own.loops += regions.IsHeader(node) ? 1 : 0;
    for (const llvm::Instruction& instruction : graph.Backwards(node)) {
      ++own.instructions;
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || !call->isConvergent()) continue;
      const auto* token = llvm::dyn_cast_or_null<llvm::Instruction>(ConvergenceToken(*call));
      own.token_from = std::min(own.token_from, token ? graph.node(token->getParent()) : 0);
    }
    for (const Node to : graph.successors(node)) {
      if (shared_return[to]) continue;
      own.leads_under = std::min(own.leads_under, to <= node ? to : graph.immediate_dominator(to));
    }
    Subtree& above = subtrees[graph.immediate_dominator(node)];
    above.instructions += own.instructions;
    above.loops += own.loops;
    above.token_from = std::min(above.token_from, own.token_from);
    above.leads_under = std::min(above.leads_under, own.leads_under);
  }
  return subtrees;
}

class Widener {
 public:
  Widener(const FlowGraph& graph, ConvergenceRegions& regions)
      : graph_(graph), regions_(regions), shared_return_(graph.size()), inside_(graph.size()) {
    for (Node node = 0; node < graph.size(); ++node) {
      shared_return_[node] = IsSharedReturn(graph, node);
    }
    subtrees_ = SumUp(graph, regions, shared_return_);
  }

  void Widen(Node header) {
    header_ = header;
    exits_.clear();
    ready_.clear();
    ways_out_ = 0;
    Add(regions_.Blocks(header));
    while (ways_out_ > 1 && !ready_.empty()) {
      const Node node = std::get<Node>(ready_.extract(ready_.begin()).value());
      regions_.Widen(header, node);
      --ways_out_;
      Add(graph_.dominated(node));
    }
  }

 private:
  struct Exit {
    unsigned sources = 0;
    bool after_test = false;
    bool counted = false;
  };

  void Add(llvm::ArrayRef<Node> nodes) {
    for (const Node node : nodes) inside_[node] = header_;
    for (const Node from : nodes) {
      for (const Node to : graph_.successors(from)) {
        if (inside_[to] != header_) AddExit(from, to);
      }
    }
  }

  void AddExit(Node from, Node to) {
    Exit& exit = exits_[to];
    ++exit.sources;
    exit.after_test |= IsLoopTest(from, to);
    // Any other way to a shared return can have a copy of it.
    if (!exit.counted && (exit.after_test || !shared_return_[to])) {
      exit.counted = true;
      ++ways_out_;
    }
    if (to <= from || shared_return_[to]) return;
    const llvm::ArrayRef<Node> sources = graph_.predecessors(to);
    if (exit.sources != llvm::lower_bound(sources, to) - sources.begin()) return;

    const Subtree& subtree = subtrees_[to];
    const bool goes_on = subtree.leads_under < to;
    if (subtree.token_from < to || (goes_on && subtree.loops > kMaxDrawnLoops)) return;
    if (exit.after_test && (!goes_on || subtree.instructions > kMaxDrawnInstructions)) return;
    ready_.emplace(goes_on, exit.after_test, subtree.instructions, to);
  }

  // Whether an exit looks like the failing condition of a `for`, `while` or `do`.
  bool IsLoopTest(Node from, Node to) const {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(graph_.block(from)->getTerminator());
    if (branch == nullptr || !branch->isConditional()) return false;
    if (branch->getSuccessor(1) != graph_.block(to)) return false;
    return from == header_ || branch->getSuccessor(0) == graph_.block(header_) ||
           (graph_.immediate_dominator(from) == header_ &&
            llvm::isa<llvm::PHINode>(branch->getCondition()));
  }

  const FlowGraph& graph_;
  ConvergenceRegions& regions_;
  std::vector<bool> shared_return_;
  std::vector<Subtree> subtrees_;
  std::vector<Node> inside_;  // the last loop that each block was found in

  Node header_ = kNoNode;
  llvm::SmallDenseMap<Node, Exit, 8> exits_;
  unsigned ways_out_ = 0;
  // The exits that can be drawn in, the least likely to be the code after the loop first.
  std::set<std::tuple<bool, bool, unsigned, Node>> ready_;
};

}  // namespace

void WidenLoops(const FlowGraph& graph, ConvergenceRegions& regions) {
  const std::vector<Node> headers = regions.Headers();
  if (headers.size() == 1) return;
  Widener widener(graph, regions);
  for (const Node header : llvm::reverse(llvm::drop_begin(headers))) widener.Widen(header);
}

bool IsSharedReturn(const FlowGraph& graph, Node node) {
  if (!graph.successors(node).empty() || graph.predecessors(node).size() < 2) return false;
  const llvm::BasicBlock& block = *graph.block(node);
  unsigned count = 0;
  for (const llvm::Instruction& instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (++count > kMaxCopiedInstructions || (call != nullptr && call->isConvergent())) return false;
  }
  return true;
}

}  // namespace weft
