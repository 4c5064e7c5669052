#include "lua/bindings/ir_flow.h"

#include <memory>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/divergence.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/analysis/merge_markers.h"

namespace weft::lua {

struct FlowFacts {
  size_t edits = 0;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<FlowGraph>> graphs;
  std::optional<Divergence> divergence;
};

namespace {

llvm::Expected<FlowFacts&> FactsOf(const IrRef& ref) {
  UnitState& state = *ref.state;
  if (llvm::Error error = state.CheckEdits()) return error;
  if (!state.flow || state.flow->edits != state.edits) {
    state.flow = std::make_shared<FlowFacts>();
    state.flow->edits = state.edits;
  }
  return *state.flow;
}

llvm::Expected<const FlowGraph&> GraphOf(const IrRef& ref, llvm::Function& function) {
  llvm::Expected<FlowFacts&> facts = FactsOf(ref);
  if (!facts) return facts.takeError();
  if (function.isDeclaration()) return Fail("@" + function.getName() + " has no body");
  std::unique_ptr<FlowGraph>& graph = facts->graphs[&function];
  if (graph == nullptr) graph = std::make_unique<FlowGraph>(function);
  return *graph;
}

// Of a block or a value.
llvm::Expected<bool> Diverges(const IrRef& ref) {
  llvm::Expected<FlowFacts&> facts = FactsOf(ref);
  if (!facts) return facts.takeError();
  if (!facts->divergence) facts->divergence.emplace(*ref.state->unit->ir);
  return facts->divergence->IsDivergent(ref.value);
}

// Calls `answer` with the graph and the block's node, which is kNoNode if it is unreachable.
template <typename Answer>
auto Ask(const BlockHandle& block, Answer answer)
    -> llvm::Expected<std::invoke_result_t<Answer, const FlowGraph&, Node>> {
  llvm::Expected<const FlowGraph&> graph = GraphOf(block, *block->getParent());
  if (!graph) return graph.takeError();
  return answer(*graph, graph->node(block.get()));
}

std::vector<Datum> WrapNodes(const IrRef& ref, const FlowGraph& graph, llvm::ArrayRef<Node> nodes) {
  std::vector<Datum> blocks;
  for (const Node node : nodes) blocks.push_back(ref.Wrap(graph.block(node)));
  return blocks;
}

}  // namespace

llvm::Expected<std::vector<Record>> Loops(Call&, const FunctionHandle& function) {
  llvm::Expected<const FlowGraph&> found = GraphOf(function, *function.get());
  if (!found) return found.takeError();
  const FlowGraph& graph = *found;
  const llvm::LoopInfo loops((llvm::DominatorTree(*function.get())));
  std::vector<Record> records;
  for (Node header = 0; header < graph.size(); ++header) {
    if (!loops.isLoopHeader(graph.block(header))) continue;
    const llvm::Loop* loop = loops.getLoopFor(graph.block(header));
    std::vector<Node> nodes;
    for (const llvm::BasicBlock* block : loop->blocks()) nodes.push_back(graph.node(block));
    llvm::sort(nodes);
    records.push_back({{"header", function.Wrap(loop->getHeader())},
                       {"depth", loop->getLoopDepth()},
                       {"blocks", WrapNodes(function, graph, nodes)}});
  }
  return records;
}

llvm::Expected<std::vector<Record>> Regions(Call&, const FunctionHandle& function) {
  llvm::Expected<const FlowGraph&> found = GraphOf(function, *function.get());
  if (!found) return found.takeError();
  const FlowGraph& graph = *found;
  const ConvergenceRegions regions(graph);
  llvm::DenseMap<Node, unsigned> depths;
  std::vector<Record> records;
  for (const Node header : regions.Headers()) {
    const unsigned depth = header == 0 ? 0 : depths.lookup(regions.parent(header)) + 1;
    depths[header] = depth;
    records.push_back({{"header", function.Wrap(graph.block(header))},
                       {"depth", depth},
                       {"token", function.Wrap(regions.Token(header))},
                       {"blocks", WrapNodes(function, graph, regions.Blocks(header))}});
  }
  return records;
}

std::vector<Datum> Successors(Call&, const BlockHandle& block) {
  std::vector<Datum> blocks;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 4> seen;
  for (llvm::BasicBlock* successor : llvm::successors(block.get())) {
    if (seen.insert(successor).second) blocks.push_back(block.Wrap(successor));
  }
  return blocks;
}

llvm::Expected<std::vector<Datum>> Predecessors(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowGraph& graph, Node node) {
    if (node == kNoNode) return std::vector<Datum>();
    return WrapNodes(block, graph, graph.predecessors(node));
  });
}

llvm::Expected<Datum> Dominator(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowGraph& graph, Node node) {
    return node <= 0 ? Datum() : block.Wrap(graph.block(graph.immediate_dominator(node)));
  });
}

llvm::Expected<bool> Dominates(Call&, const BlockHandle& block, const BlockHandle& other) {
  return Ask(block, [&](const FlowGraph& graph, Node node) {
    const Node below = graph.node(other.get());
    return node != kNoNode && below != kNoNode && graph.Dominates(node, below);
  });
}

llvm::Expected<Datum> Merge(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowGraph&, Node) {
    return block.Wrap(MergeMarkerOf(*block.get()).value_or(MergeMarker()).merge);
  });
}

llvm::Expected<Datum> ContinueTarget(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowGraph&, Node) {
    return block.Wrap(MergeMarkerOf(*block.get()).value_or(MergeMarker()).continue_target);
  });
}

llvm::Expected<bool> InDivergentFlow(Call&, const BlockHandle& block) { return Diverges(block); }

llvm::Expected<bool> IsDivergent(Call&, const InstructionHandle& instruction) {
  return Diverges(instruction);
}

}  // namespace weft::lua
