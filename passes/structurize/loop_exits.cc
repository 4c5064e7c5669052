#include "passes/structurize/loop_exits.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"

namespace weft::structurize {
namespace {

// Code in a loop may run once for each iteration in which some lane leaves. These bound what is
// drawn in to save a flag: instructions after the loop's own test, and loops after any exit.
constexpr unsigned kMaxDrawnInstructions = 32;
constexpr unsigned kMaxDrawnLoops = 2;

// What a block dominates, summed up. The numbers are those of the highest dominators involved, so
// one that is less than the block's own lies outside.
struct Subtree {
  unsigned instructions = 0;
  unsigned loops = 0;
  bool communicates = false;
  Node token_from = kAfterAllNodes;   // defines a token that it uses
  Node leads_under = kAfterAllNodes;  // dominates a block that it leads to
};

std::vector<Subtree> SumUp(const FlowGraph& graph, const ConvergenceRegions& regions,
                           llvm::ArrayRef<Contents> contents) {
  std::vector<Subtree> subtrees(graph.size());
  for (Node node = graph.size() - 1; node > 0; --node) {
    Subtree& own = subtrees[node];
    own.loops += regions.IsHeader(node) ? 1 : 0;
    own.instructions += contents[node].instructions;
    own.communicates |= contents[node].communicates;
    own.token_from = std::min(own.token_from, contents[node].token_from);
    for (const Node to : graph.successors(node)) {
      if (contents[to].is_shared_return) continue;
      own.leads_under = std::min(own.leads_under, to <= node ? to : graph.immediate_dominator(to));
    }
    Subtree& above = subtrees[graph.immediate_dominator(node)];
    above.instructions += own.instructions;
    above.loops += own.loops;
    above.communicates |= own.communicates;
    above.token_from = std::min(above.token_from, own.token_from);
    above.leads_under = std::min(above.leads_under, own.leads_under);
  }
  return subtrees;
}

class Widener {
 public:
  Widener(const FlowGraph& graph, llvm::ArrayRef<Contents> contents, ConvergenceRegions& regions)
      : graph_(graph),
        contents_(contents),
        regions_(regions),
        subtrees_(SumUp(graph, regions, contents)),
        loops_(graph.size()),
        exits_(graph.size()) {
    for (Node node = 1; node < graph.size(); ++node) {
      loops_[regions.Level(node)].members.push_back(node);
    }
  }

  // The loops inside have had their turn.
  void Widen(Node header) {
    header_ = header;

    ready_.clear();
    ways_out_ = 0;
    AddEdgesFrom(header);
    for (const Node member : loops_[header].members) {
      if (regions_.Level(member) != header) continue;  // an inner loop has drawn it in
      if (!regions_.IsHeader(member)) AddEdgesFrom(member);
      for (const auto [from, to] : std::exchange(loops_[member].exits, {})) AddEdge(from, to);
    }
    while (ways_out_ > 1 && !ready_.empty()) {
      const Node node = std::get<Node>(ready_.extract(ready_.begin()).value());
      regions_.Widen(header, node);
      --ways_out_;
      for (const Node drawn : graph_.dominated(node)) AddEdgesFrom(drawn);
    }
  }

 private:
  struct Exit {
    Node of = kNoNode;  // the last loop that led here
    unsigned sources = 0;
    bool after_test = false;
    bool counted = false;
  };

  struct Loop {
    std::vector<Node> members;                 // blocks and inner loops, before any widening
    std::vector<std::pair<Node, Node>> exits;  // some may have been drawn in since
  };

  void AddEdgesFrom(Node from) {
    for (const Node to : graph_.successors(from)) AddEdge(from, to);
  }

  void AddEdge(Node from, Node to) {
    if (to == header_ || regions_.Level(to) >= header_) return;
    loops_[header_].exits.emplace_back(from, to);
    Exit& exit = exits_[to];
    if (exit.of != header_) exit = {.of = header_};
    ++exit.sources;
    exit.after_test |= IsLoopTest(from, to);
    // Any other way to a shared return can have a copy of it.
    if (!exit.counted && (exit.after_test || !contents_[to].is_shared_return)) {
      exit.counted = true;
      ++ways_out_;
    }
    if (to <= from || contents_[to].is_shared_return) return;
    const llvm::ArrayRef<Node> sources = graph_.predecessors(to);
    if (exit.sources != llvm::lower_bound(sources, to) - sources.begin()) return;

    const Subtree& subtree = subtrees_[to];
    const bool goes_on = subtree.leads_under < to;
    if (subtree.token_from < to || subtree.communicates ||
        (goes_on && subtree.loops > kMaxDrawnLoops))
      return;
    if (exit.after_test && (!goes_on || subtree.instructions > kMaxDrawnInstructions)) return;
    ready_.emplace(goes_on, exit.after_test, subtree.instructions, to);
  }

  // Whether an exit looks like the failing condition of a `for`, `while` or `do`.
  bool IsLoopTest(Node from, Node to) const {
    const llvm::ArrayRef<Node> ways = graph_.successors(from);
    if (contents_[from].is_switch || ways.size() != 2 || ways[1] != to) return false;
    if (from == header_ || ways[0] == header_) return true;
    if (graph_.immediate_dominator(from) != header_) return false;
    const auto* branch = llvm::cast<llvm::BranchInst>(graph_.block(from)->getTerminator());
    return llvm::isa<llvm::PHINode>(branch->getCondition());
  }

  const FlowGraph& graph_;
  const llvm::ArrayRef<Contents> contents_;
  ConvergenceRegions& regions_;
  std::vector<Subtree> subtrees_;
  std::vector<Loop> loops_;  // by header
  std::vector<Exit> exits_;  // by the block that they lead to

  Node header_ = kNoNode;

  unsigned ways_out_ = 0;
  // The exits that can be drawn in, the least likely to be the code after the loop first.
  std::set<std::tuple<bool, bool, unsigned, Node>> ready_;
};

}  // namespace

void WidenLoops(const FlowGraph& graph, llvm::ArrayRef<Contents> contents,
                ConvergenceRegions& regions) {
  const std::vector<Node> headers = regions.Headers();
  if (headers.size() == 1) return;
  Widener widener(graph, contents, regions);
  for (const Node header : llvm::reverse(llvm::drop_begin(headers))) widener.Widen(header);
}

}  // namespace weft::structurize
