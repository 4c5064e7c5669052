// Brings any graph of `br`, `switch`, `ret` and `unreachable` into the form that `structurize`
// takes, with as few blocks as it can have:
//
//   switch i1 %c, label %empty [ i1 true, label %a ]           br i1 %c, label %a, label %b
//   empty:                                                =>
//     br label %b
//
// Afterwards every block is reachable and in reverse postorder, every cycle is a natural loop, a
// conditional branch has two different labels, and a switch is on i32 or i64 and has at least two
// cases. No convergent call is copied or moved, so the same lanes run each together.

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "passes/branch_cleanup/steps.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"

namespace weft::branch_cleanup {
namespace {

// Each round may leave work for the next, but real code is done after two.
constexpr int kMaxRounds = 4;

// What follows a loop stays out of it.
bool MergeBlocks(const FlowGraph& graph) {
  const ConvergenceRegions regions(graph);
  bool changed = false;
  for (Node node = 1; node < graph.size(); ++node) {
    if (graph.predecessors(node).size() > 1) continue;
    changed |= llvm::FoldSingleEntryPHINodes(graph.block(node));
    const Node from = graph.predecessors(node).front();
    if (graph.successors(from).size() > 1 || regions.region(from) != regions.region(node)) continue;
    changed |= llvm::MergeBlockIntoPredecessor(graph.block(node));
  }
  return changed;
}

// Gives the graph that is left.
FlowGraph Simplify(llvm::Function& function, bool& changed) {
  for (int round = 1;; ++round) {
    changed |= LegalizeTerminators(function);
    FlowGraph graph(function);
    changed |= RemoveUnreachableBlocks(graph);
    changed |= RetireLoopTokens(graph);
    changed |= HoistLeaves(graph);
    if (MergeBlocks(graph)) {
      changed = true;
      graph = FlowGraph(function);
    }
    if (round == kMaxRounds || !BypassEmptyBlocks(graph)) return graph;
    changed = true;
  }
}

bool SortBlocks(const FlowGraph& graph) {
  bool changed = false;
  for (Node node = 1; node < graph.size(); ++node) {
    if (graph.block(node - 1)->getNextNode() == graph.block(node)) continue;
    graph.block(node)->moveAfter(graph.block(node - 1));
    changed = true;
  }
  return changed;
}

bool HasNoSpelling(const llvm::BasicBlock& block) {
  return !llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(
      block.getTerminator());
}

Outcome CleanUp(Unit& unit, llvm::Function& function) {
  if (const auto block = llvm::find_if(function, HasNoSpelling); block != function.end()) {
    return unit.Error(block->back(), llvm::Twine("SPIR-V has nothing like `") +
                                         block->back().getOpcodeName() + "`");
  }
  bool changed = RemoveMergeMarkers(function);
  FlowGraph graph = Simplify(function, changed);
  if (MakeReducible(graph)) {
    changed = true;
    graph = FlowGraph(function);
    if (const Node entry = graph.FindIrreducibleEntry(); entry != kNoNode) {
      return unit.Error(graph.block(entry)->back(), "cycles nest deeper than SPIR-V's limit of " +
                                                        llvm::Twine(kMaxConstructDepth));
    }
  }
  changed |= SortBlocks(graph);
  if (!IntrinsicCalls(function, llvm::Intrinsic::experimental_convergence_anchor).empty()) {
    changed |= CompleteTokens(function, Anchors::kReplace);
  }
  return ChangedIf(changed);
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.isDeclaration()) continue;
    const Outcome outcome = CleanUp(unit, function);
    if (outcome == Outcome::kFailed) return outcome;
    changed |= outcome == Outcome::kChanged;
  }
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::branch_cleanup

namespace weft::passes {

const Pass& BranchCleanup() {
  static constexpr Pass kPass = {
      .name = "branch-cleanup",
      .summary = "Simplify and legalize branches and switches, and make every cycle a natural loop",
      .provides = {Property::kReducible},
      .invalidates = {Property::kStructured},
      .run = branch_cleanup::Run};
  return kPass;
}

}  // namespace weft::passes
