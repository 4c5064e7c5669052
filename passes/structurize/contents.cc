#include "passes/structurize/contents.h"

#include <algorithm>

#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/ir/operations.h"

namespace weft::structurize {
namespace {

constexpr unsigned kMaxCopiedInstructions = 4;

Contents Summarize(const FlowGraph& graph, Node node, bool has_leaves) {
  Contents contents;
  unsigned phis = 0;
  for (const llvm::Instruction& instruction : graph.Forwards(node)) {
    const bool is_leave = has_leaves && IsLeave(&instruction);
    if (!is_leave) ++contents.instructions;
    if (has_leaves && !contents.communicates) contents.communicates = Communicates(instruction);
    phis += llvm::isa<llvm::PHINode>(instruction) ? 1 : 0;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || !call->isConvergent()) continue;
    const auto* token = llvm::dyn_cast_or_null<llvm::Instruction>(ConvergenceToken(*call));
    contents.token_from = std::min(contents.token_from, token ? graph.node(token->getParent()) : 0);
    contents.needs_token |= !is_leave && NeedsToken(instruction);
  }
  contents.is_switch = llvm::isa<llvm::SwitchInst>(graph.block(node)->getTerminator());
  contents.is_shared_return = graph.successors(node).empty() &&
                              graph.predecessors(node).size() > 1 &&
                              contents.instructions - phis <= kMaxCopiedInstructions &&
                              contents.token_from == kAfterAllNodes && !contents.communicates;
  return contents;
}

}  // namespace

std::vector<Contents> ContentsOf(const FlowGraph& graph) {
  const bool has_leaves = HasLeaves(*graph.block(0)->getParent());
  std::vector<Contents> all(graph.size());
  for (Node node = 0; node < graph.size(); ++node) all[node] = Summarize(graph, node, has_leaves);
  return all;
}

}  // namespace weft::structurize
