#include "lua/bindings/ir_flow.h"

#include <memory>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/divergence.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/analysis/merge_markers.h"

namespace weft::lua {

struct FlowFacts {
  FlowFacts(llvm::Function& function, size_t edits)
      : function(&function), edits(edits), graph(function) {}

  Divergence& divergence() {
    if (!divergence_) divergence_.emplace(*function);
    return *divergence_;
  }

  llvm::Function* function;
  size_t edits;
  FlowGraph graph;

 private:
  std::optional<Divergence> divergence_;
};

namespace {

llvm::Expected<FlowFacts&> FactsOf(const IrRef& ref, llvm::Function& function) {
  UnitState& state = *ref.state;
  if (llvm::Error error = state.CheckEdits()) return error;
  if (function.isDeclaration()) return Fail("@" + function.getName() + " has no body");
  if (!state.flow || state.flow->function != &function || state.flow->edits != state.edits) {
    state.flow = std::make_shared<FlowFacts>(function, state.edits);
  }
  return *state.flow;
}

// Calls `answer` with the graph and the block's node, which is kNoNode if it is unreachable.
template <typename Answer>
auto Ask(const BlockHandle& block, Answer answer)
    -> llvm::Expected<std::invoke_result_t<Answer, FlowFacts&, Node>> {
  llvm::Expected<FlowFacts&> facts = FactsOf(block, *block->getParent());
  if (!facts) return facts.takeError();
  return answer(*facts, facts->graph.node(block.get()));
}

std::vector<Datum> WrapNodes(const IrRef& ref, const FlowGraph& graph, llvm::ArrayRef<Node> nodes) {
  std::vector<Datum> blocks;
  for (const Node node : nodes) blocks.push_back(ref.Wrap(graph.block(node)));
  return blocks;
}

}  // namespace

llvm::Expected<std::vector<Record>> Loops(Call&, const FunctionHandle& function) {
  llvm::Expected<FlowFacts&> facts = FactsOf(function, *function.get());
  if (!facts) return facts.takeError();
  const FlowGraph& graph = facts->graph;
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
  llvm::Expected<FlowFacts&> facts = FactsOf(function, *function.get());
  if (!facts) return facts.takeError();
  const FlowGraph& graph = facts->graph;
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

llvm::Expected<std::vector<Datum>> Successors(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowFacts& facts, Node node) {
    if (node == kNoNode) return std::vector<Datum>();
    return WrapNodes(block, facts.graph, facts.graph.successors(node));
  });
}

llvm::Expected<std::vector<Datum>> Predecessors(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowFacts& facts, Node node) {
    if (node == kNoNode) return std::vector<Datum>();
    return WrapNodes(block, facts.graph, facts.graph.predecessors(node));
  });
}

llvm::Expected<Datum> Dominator(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowFacts& facts, Node node) {
    return node <= 0 ? Datum()
                     : block.Wrap(facts.graph.block(facts.graph.immediate_dominator(node)));
  });
}

llvm::Expected<bool> Dominates(Call&, const BlockHandle& block, const BlockHandle& other) {
  return Ask(block, [&](const FlowFacts& facts, Node node) {
    const Node below = facts.graph.node(other.get());
    return node != kNoNode && below != kNoNode && facts.graph.Dominates(node, below);
  });
}

llvm::Expected<Datum> Merge(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowFacts&, Node) {
    return block.Wrap(MergeMarkerOf(*block.get()).value_or(MergeMarker()).merge);
  });
}

llvm::Expected<Datum> ContinueTarget(Call&, const BlockHandle& block) {
  return Ask(block, [&](const FlowFacts&, Node) {
    return block.Wrap(MergeMarkerOf(*block.get()).value_or(MergeMarker()).continue_target);
  });
}

llvm::Expected<bool> InDivergentFlow(Call&, const BlockHandle& block) {
  return Ask(block, [&](FlowFacts& facts, Node node) {
    return node != kNoNode && facts.divergence().InDivergentFlow(block.get());
  });
}

llvm::Expected<bool> IsDivergent(Call&, const InstructionHandle& instruction) {
  llvm::Expected<FlowFacts&> facts = FactsOf(instruction, *instruction->getFunction());
  if (!facts) return facts.takeError();
  return facts->divergence().IsDivergent(instruction.get());
}

}  // namespace weft::lua
