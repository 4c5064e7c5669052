// Every edge into an entry of an irreducible cycle goes through a new header instead, which makes
// the cycle a natural loop without copying a block:
//
//      s                 s
//     / \                |
//    a<->b      =>    dispatch<--.
//                       / \      |
//                      a   b ----'   (and a too)

#include <utility>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/branch_cleanup/steps.h"
#include "pipeline/analysis/irreducible_cycles.h"

namespace weft::branch_cleanup {
namespace {

class Dispatch {
 public:
  explicit Dispatch(const FlowGraph& graph)
      : graph_(graph),
        block_(llvm::BasicBlock::Create(graph.block(0)->getContext(), "dispatch",
                                        graph.block(0)->getParent())),
        builder_(block_) {}

  void Build(llvm::ArrayRef<Node> entries) {
    builder_.SetCurrentDebugLocation(graph_.block(entries[0])->getTerminator()->getDebugLoc());
    const bool two = entries.size() == 2;
    llvm::PHINode* selector = builder_.CreatePHI(builder_.getIntNTy(two ? 1 : 32), 0, "entry");
    for (const auto [index, entry] : llvm::enumerate(entries)) {
      Redirect(entry, *selector, llvm::ConstantInt::get(selector->getType(), index));
    }
    FillWithPoison();
    if (two) {
      builder_.CreateCondBr(selector, graph_.block(entries[1]), graph_.block(entries[0]));
      return;
    }
    llvm::SwitchInst* choice = builder_.CreateSwitch(selector, graph_.block(entries.back()));
    for (const auto [index, entry] : llvm::enumerate(entries.drop_back())) {
      choice->addCase(builder_.getInt32(index), graph_.block(entry));
    }
  }

 private:
  // An entry's own back edges stay, so a natural loop keeps its iterations.
  void Redirect(Node node, llvm::PHINode& selector, llvm::Constant* index) {
    llvm::BasicBlock* entry = graph_.block(node);
    llvm::SmallMapVector<llvm::BasicBlock*, llvm::BasicBlock*, 4> moved;
    for (const Node from : graph_.predecessors(node)) {
      if (graph_.IsBackEdge(from, node)) continue;
      llvm::BasicBlock* source = MoveEdge(graph_.block(from), entry);
      moved[graph_.block(from)] = source;
      selector.addIncoming(index, source);
    }
    // Entries share the header's phis, so that their number does not multiply.
    llvm::SmallDenseMap<llvm::Type*, unsigned, 4> counts;
    for (llvm::PHINode& phi : entry->phis()) {
      llvm::PHINode*& shared = phis_[{phi.getType(), counts[phi.getType()]++}];
      if (shared == nullptr) shared = builder_.CreatePHI(phi.getType(), 0);
      for (const auto [from, source] : moved) {
        shared->addIncoming(phi.getIncomingValueForBlock(from), source);
      }
      phi.removeIncomingValueIf([&](unsigned i) { return moved.contains(phi.getIncomingBlock(i)); },
                                /*DeletePHIIfEmpty=*/false);
      phi.addIncoming(shared, block_);
    }
  }

  // Returns the header's new predecessor, which has no other edge to it.
  llvm::BasicBlock* MoveEdge(llvm::BasicBlock* from, llvm::BasicBlock* entry) {
    llvm::Instruction* last = from->getTerminator();
    if (llvm::isa<llvm::BranchInst>(last) && sources_.insert(from)) {
      last->replaceSuccessorWith(entry, block_);
      return from;
    }
    auto* between = llvm::BasicBlock::Create(from->getContext(), "", from->getParent());
    llvm::BranchInst::Create(block_, between)->setDebugLoc(last->getDebugLoc());
    last->replaceSuccessorWith(entry, between);
    sources_.insert(between);
    return between;
  }

  void FillWithPoison() {
    for (const auto& [key, phi] : phis_) {
      const llvm::SmallPtrSet<llvm::BasicBlock*, 8> known(llvm::from_range, phi->blocks());
      for (llvm::BasicBlock* source : sources_) {
        if (!known.contains(source)) phi->addIncoming(llvm::PoisonValue::get(key.first), source);
      }
    }
  }

  const FlowGraph& graph_;
  llvm::BasicBlock* block_;
  llvm::IRBuilder<> builder_;
  llvm::SmallSetVector<llvm::BasicBlock*, 8> sources_;
  llvm::SmallMapVector<std::pair<llvm::Type*, unsigned>, llvm::PHINode*, 8> phis_;
};

}  // namespace

bool MakeReducible(const FlowGraph& graph) {
  const std::vector<IrreducibleCycle> cycles = FindIrreducibleCycles(graph);
  for (const IrreducibleCycle& cycle : cycles) Dispatch(graph).Build(cycle.entries);
  return !cycles.empty();
}

}  // namespace weft::branch_cleanup
