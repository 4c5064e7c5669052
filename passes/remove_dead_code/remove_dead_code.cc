// Assumes that everything is dead until an effect needs it: a value, a component of a vector, a
// branch, a loop. A branch that decides nothing live goes straight to where its ways meet.
//
//   loop: %i = phi ...                    br done
//         br %more, loop, done      =>
//   done: store 1, %p                     done: store 1, %p
//
// A wave operation, a store or a descriptor keeps its loop even from a block that leaves it.
// A loop that nothing leaves stays, as does one that may wait for another invocation.

#include <cstdint>
#include <vector>

#include "llvm/ADT/BitVector.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "passes/remove_dead_code/stores.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/simplify.h"

namespace weft::remove_dead_code {
namespace {

// One bit for each component of a vector that is needed.
using Components = uint32_t;
constexpr Components kAll = ~Components{0};

constexpr size_t kInstructionsInBlock = 16;  // a guess, to make room

bool HasTrackedComponents(const llvm::Value* value) {
  return value->getType()->isVectorTy() && PartCount(value->getType()) <= 16;
}

// The component that an insertion or extraction names, or 0 if that is not known.
Components NamedComponent(const llvm::Instruction& instruction) {
  const llvm::Value* vector = instruction.getOperand(0);
  const llvm::Value* index = instruction.getOperand(instruction.getNumOperands() - 1);
  const std::optional<unsigned> component = ConstantIndex(index, vector->getType());
  return component && HasTrackedComponents(vector) ? Components{1} << *component : 0;
}

bool WorksByComponent(const llvm::Instruction& instruction) {
  if (!HasTrackedComponents(&instruction)) return false;
  if (instruction.isBinaryOp()) return !instruction.isIntDivRem();
  if (instruction.isCast()) return !llvm::isa<llvm::BitCastInst>(instruction);
  return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::CmpInst, llvm::UnaryOperator>(
      instruction);
}

bool OnlyMarksPlace(const llvm::Instruction& instruction) {
  return instruction.getType()->isTokenTy() || IsLeave(&instruction);
}

Components AllOf(const llvm::Value* value) {
  return HasTrackedComponents(value) ? (Components{1} << PartCount(value->getType())) - 1 : kAll;
}

// One walk from the last block to the first finds most needs before it comes to what they need.
// Only those that lead round a loop go back to an instruction that it has passed.
class Liveness {
 public:
  Liveness(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> order)
      : function_(function),
        deciders_(function.getMaxBlockNumber()),
        live_blocks_(function.getMaxBlockNumber()) {
    if (!llvm::succ_empty(order.front())) post_dominators_.recalculate(function);
    llvm::BitVector seen(function.getMaxBlockNumber());
    bool has_cycle = false;
    for (llvm::BasicBlock* block : order) {
      FindDecided(*block);
      seen.set(block->getNumber());
      for (const llvm::BasicBlock* to : llvm::successors(block)) has_cycle |= seen[to->getNumber()];
    }
    states_.reserve(kInstructionsInBlock * order.size());
    for (llvm::BasicBlock* block : Backwards(order)) {
      for (llvm::Instruction& instruction : llvm::reverse(*block)) Pass(instruction);
    }
    if (has_cycle) KeepLoops();
  }

  bool Sweep() {
    std::vector<llvm::Instruction*> dead;
    std::vector<llvm::BasicBlock*> undecided;
    for (llvm::Instruction* instruction : llvm::reverse(doubtful_)) {
      const Components needed = states_[instruction].needed;
      if (needed == 0 && instruction->isTerminator()) {
        if (instruction->getNumSuccessors() > 1) undecided.push_back(instruction->getParent());
      } else if (needed == 0 && !OnlyMarksPlace(*instruction)) {
        dead.push_back(instruction);
      } else if (llvm::isa<llvm::InsertElementInst>(instruction) &&
                 NamedComponent(*instruction) != 0 &&
                 (needed & NamedComponent(*instruction)) == 0) {
        instruction->replaceAllUsesWith(instruction->getOperand(0));
        dead.push_back(instruction);
      }
    }
    for (llvm::Instruction* instruction : dead) instruction->dropAllReferences();
    for (llvm::Instruction* instruction : dead) {
      if (!instruction->use_empty()) {
        instruction->replaceAllUsesWith(llvm::UndefValue::get(instruction->getType()));
      }
      instruction->eraseFromParent();
    }
    // A live phi where the ways meet would have kept the branch.
    for (llvm::BasicBlock* block : undecided) KeepOnlyEdge(*block, Meeting(*block));
    if (!undecided.empty()) TidyBlocks(function_);
    return !dead.empty() || !undecided.empty();
  }

 private:
  struct State {
    Components needed = 0;
    bool passed = false;
  };

  void Pass(llvm::Instruction& instruction) {
    State& state = states_[&instruction];
    state.passed = true;
    if (IsRoot(instruction)) state.needed = AllOf(&instruction);
    if (state.needed != 0) stack_.push_back(&instruction);
    if (state.needed != AllOf(&instruction)) doubtful_.push_back(&instruction);
    while (!stack_.empty()) Propagate(*stack_.pop_back_val());
  }

  void Keep(llvm::Instruction& instruction) {
    Need(&instruction, kAll);
    while (!stack_.empty()) Propagate(*stack_.pop_back_val());
  }

  bool IsNeeded(llvm::Instruction& instruction) { return states_[&instruction].needed != 0; }

  // A loop stays, though nothing needs its values, if it may wait for another invocation, or if it
  // decides when a block before its `break` runs. One that stays keeps its leaves.
  void KeepLoops() {
    const FlowGraph graph(function_);
    const ConvergenceRegions regions(graph);
    const ConvergenceRegions loops(graph, ConvergenceRegions::Tokens::kIgnore);
    std::vector<llvm::SmallVector<llvm::Instruction*, 2>> exits(graph.size());  // by header
    std::vector<bool> matters(graph.size());
    for (const Node node : llvm::reverse(llvm::seq(graph.size()))) {
      const Node header = regions.region(node);
      if (header == 0) continue;
      llvm::BasicBlock& block = *graph.block(node);
      for (const Node to : graph.successors(node)) {
        for (Node left = loops.region(node); !loops.Contains(left, to); left = loops.parent(left)) {
          exits[left].push_back(block.getTerminator());
        }
      }
      const bool repeats = loops.region(node) == header;
      matters[header] =
          matters[header] || llvm::any_of(block, [&](llvm::Instruction& it) {
            return repeats ? Listens(it)
                           : !OnlyMarksPlace(it) && DependsOnIteration(it) && IsNeeded(it);
          });
      if (node != header) continue;
      if (!matters[header] &&
          llvm::none_of(exits[header], [&](llvm::Instruction* it) { return IsNeeded(*it); }))
        continue;
      if (matters[header]) {
        for (llvm::Instruction* exit : exits[header]) Keep(*exit);
      }
      if (llvm::Instruction* token = regions.Token(header)) KeepLeaves(*token);
      matters[regions.parent(header)] = true;
    }
  }

  void KeepLeaves(llvm::Instruction& token) {
    for (llvm::User* user : token.users()) {
      if (IsLeave(user)) Keep(*llvm::cast<llvm::Instruction>(user));
    }
  }

  // Null if the ways from `block` end apart.
  llvm::BasicBlock* Meeting(llvm::BasicBlock& block) const {
    return post_dominators_.getNode(&block)->getIDom()->getBlock();
  }

  // Notes `block` with the blocks whose running it decides.
  void FindDecided(llvm::BasicBlock& block) {
    if (llvm::succ_size(&block) < 2) return;
    const llvm::DomTreeNode* stop = post_dominators_.getNode(&block)->getIDom();
    for (llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = post_dominators_.getNode(successor);
           node != stop && node->getBlock() != nullptr; node = node->getIDom()) {
        auto& deciders = deciders_[node->getBlock()->getNumber()];
        if (!deciders.empty() && deciders.back() == &block) break;
        deciders.push_back(&block);
      }
    }
  }

  bool IsRoot(llvm::Instruction& instruction) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return !stores_.Hold(*store);
    if (!instruction.isTerminator()) {
      return HasEffect(instruction) && !OnlyMarksPlace(instruction);
    }
    return !llvm::isa<llvm::BranchInst, llvm::SwitchInst>(instruction) ||
           Meeting(*instruction.getParent()) == nullptr;
  }

  void Need(llvm::Value* value, Components components) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || components == 0) return;
    components = HasTrackedComponents(value) ? components & AllOf(value) : kAll;
    State& state = states_[instruction];
    if ((components & ~state.needed) == 0) return;
    state.needed |= components;
    if (state.passed) stack_.push_back(instruction);
  }

  void Propagate(llvm::Instruction& instruction) {
    llvm::BasicBlock* block = instruction.getParent();
    if (!live_blocks_[block->getNumber()]) {
      live_blocks_.set(block->getNumber());
      for (llvm::BasicBlock* decider : deciders_[block->getNumber()]) {
        Need(decider->getTerminator(), kAll);
      }
    }
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      for (llvm::BasicBlock* from : phi->blocks()) Need(from->getTerminator(), kAll);
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      for (llvm::StoreInst* store : stores_.Release(*load)) Need(store, kAll);
    }
    if (!PropagateComponents(instruction)) {
      for (llvm::Value* operand : instruction.operands()) Need(operand, kAll);
    }
  }

  bool PropagateComponents(llvm::Instruction& instruction) {
    if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      Need(instruction.getOperand(0), NamedComponent(instruction));
      return NamedComponent(instruction) != 0;
    }
    if (!HasTrackedComponents(&instruction)) return false;
    const Components needed = states_[&instruction].needed;
    if (llvm::isa<llvm::InsertElementInst>(instruction)) {
      const Components written = NamedComponent(instruction);
      Need(instruction.getOperand(0), needed & ~written);
      Need(instruction.getOperand(1), needed & written);
      return written != 0;
    }
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      if (!HasTrackedComponents(shuffle->getOperand(0))) return false;
      const unsigned width = PartCount(shuffle->getOperand(0)->getType());
      for (const auto [position, chosen] : llvm::enumerate(shuffle->getShuffleMask())) {
        if (chosen < 0 || (needed >> position & 1) == 0) continue;
        Need(shuffle->getOperand(chosen / width), Components{1} << (chosen % width));
      }
      return true;
    }
    if (!WorksByComponent(instruction)) return false;
    for (llvm::Value* operand : instruction.operands()) Need(operand, needed);
    return true;
  }

  llvm::Function& function_;
  llvm::PostDomTreeBase<llvm::BasicBlock> post_dominators_;
  InstructionMap<State> states_;
  remove_dead_code::UnreadStores stores_;
  std::vector<llvm::Instruction*> doubtful_;  // not wholly needed when they were passed
  std::vector<llvm::SmallVector<llvm::BasicBlock*, 2>> deciders_;  // by block number
  llvm::BitVector live_blocks_;
  llvm::SmallVector<llvm::Instruction*, 64> stack_;
};

bool RemoveUnusedGlobals(llvm::Module& module) {
  bool changed = false;
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    if (!global.hasLocalLinkage() || global.isUsedByMetadata() || Declaration::Of(global)) continue;
    global.removeDeadConstantUsers();
    if (!global.use_empty()) continue;
    global.eraseFromParent();
    changed = true;
  }
  return changed;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.empty()) continue;
    const BlockSearch search(function);
    changed |= RemoveUnreachableBlocks(search);
    changed |= Liveness(function, ReversePostOrder(search)).Sweep();
  }
  changed |= RemoveUnusedGlobals(*unit.ir);
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::remove_dead_code

namespace weft::passes {

const Pass& RemoveDeadCode() {
  static constexpr Pass kPass = {
      .name = "remove-dead-code",
      .summary = "Remove the values, vector components, branches and loops that no effect needs",
      .invalidates = {Property::kStructured},
      .run = remove_dead_code::Run,
  };
  return kPass;
}

}  // namespace weft::passes
