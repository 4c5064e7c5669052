// Reuses a value that a dominating instruction already has: the same computation, an earlier load,
// the value just stored, or the condition of the branch that led here. What both sides of a
// branch compute, and a uniform that several blocks load, is hoisted. A store goes if the same
// block overwrites it unread.
//
//   %a = load %p                       %a = load %p
//   store %x, %q                 =>    store %x, %q
//   use(load %p, load %q)              use(%a, %x)
//
// A convergent call is reused only within its block, since another block has other lanes. Memory
// that lanes share is read again after a barrier, an atomic or a wave operation, and coherent
// memory always.

#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/remove_redundancy/twin_phis.h"
#include "passes/remove_redundancy/writes.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/rules.h"
#include "pipeline/transform/simplify.h"
#include "pipeline/transform/speculation.h"

namespace weft::remove_redundancy {
namespace {

// Instructions as keys, equal if they compute the same from the same operands.
struct SameComputation : llvm::DenseMapInfo<llvm::Instruction*> {
  static unsigned getHashValue(const llvm::Instruction* instruction) {
    constexpr uint64_t kMix = 0x9E3779B97F4A7C15;
    const bool ordered = !llvm::isa<llvm::BinaryOperator>(instruction);
    uint64_t hash = instruction->getOpcode();
    const auto add = [&](uint64_t part) { hash = (ordered ? hash * kMix : hash) + part * kMix; };
    for (const llvm::Value* operand : instruction->operand_values()) {
      add(reinterpret_cast<uintptr_t>(operand) >> 4);
    }
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(instruction)) {
      for (const int component : shuffle->getShuffleMask()) add(component);
    } else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(instruction)) {
      for (const unsigned index : extract->indices()) add(index);
    } else if (llvm::isa<llvm::PHINode>(instruction)) {
      add(instruction->getParent()->getNumber());
    }
    return (hash * kMix) >> 32;
  }

  static bool isEqual(const llvm::Instruction* left, const llvm::Instruction* right) {
    if (left == right) return true;
    if (right == getEmptyKey() || right == getTombstoneKey() || left == getEmptyKey() ||
        left == getTombstoneKey() || left->getOpcode() != right->getOpcode()) {
      return false;
    }
    if (llvm::isa<llvm::PHINode>(left) && left->getParent() != right->getParent()) return false;
    if (left->isBinaryOp() && left->isCommutative() &&
        left->getOperand(0) == right->getOperand(1) &&
        left->getOperand(1) == right->getOperand(0)) {
      return true;
    }
    return left->isIdenticalToWhenDefined(right);
  }
};

bool IsArithmetic(const llvm::Instruction& instruction) {
  return !llvm::isa<llvm::CallInst, llvm::PHINode, llvm::AllocaInst>(instruction) &&
         !instruction.isTerminator() && !instruction.mayReadOrWriteMemory();
}

// Arithmetic that is the only user of an operand has no equal, and most is like that.
bool IsUnique(const llvm::Instruction& instruction) {
  return IsArithmetic(instruction) &&
         llvm::any_of(instruction.operand_values(), [](const llvm::Value* operand) {
           return llvm::isa<llvm::Instruction>(operand) && operand->hasOneUse();
         });
}

// Whether it is a load at a fixed place in a resource, or a step on the way to one. Arithmetic on
// such loads is not worth hoisting: GPUs keep its result in a register of every lane, all the way
// from the hoisted place to the last use.
bool IsFixedAccess(llvm::Value* value) {
  if (const std::optional<DirectHandle> handle = AsDirectHandle(value)) {
    return llvm::isa<llvm::Constant>(handle->index);
  }
  if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(value)) {
    return step->hasAllConstantIndices() && IsFixedAccess(step->getPointerOperand());
  }
  return (llvm::isa<llvm::LoadInst>(value) || IsOperation(value, IrOp::kBuffer)) &&
         IsFixedAccess(llvm::cast<llvm::User>(value)->getOperand(0));
}

class Remover {
 public:
  explicit Remover(const FlowGraph& graph)
      : graph_(graph),
        writes_(graph_),
        precision_(graph.block(0)->getContext()),
        computed_(writes_.instruction_count() / 2) {}

  bool Run() {
    for (Node node = 0; node < graph_.size(); ++node) {
      block_ = &graph_.Forwards(node);
      LearnCondition();
      const bool heads_cycle = node > 0 && graph_.predecessors(node).back() >= node;
      for (llvm::Instruction& instruction : *block_) {
        // The operands of a header's phis may still change, and with them the hash.
        if (!heads_cycle || !llvm::isa<llvm::PHINode>(instruction)) Visit(instruction);
        ++number_;
      }
    }
    for (llvm::Instruction* instruction : redundant_) instruction->eraseFromParent();
    return used_condition_ || !redundant_.empty();
  }

 private:
  struct Seen {
    llvm::Instruction* instruction = nullptr;
    unsigned number = 0;
  };
  struct Truth {
    llvm::BasicBlock* from = nullptr;
    bool value = false;
  };

  bool Dominates(const llvm::BasicBlock* block) const {
    return graph_.Dominates(graph_.node(block), graph_.node(block_));
  }

  void LearnCondition() {
    llvm::BasicBlock* from = block_->getSinglePredecessor();
    auto* branch = from ? llvm::dyn_cast<llvm::BranchInst>(from->getTerminator()) : nullptr;
    if (branch == nullptr || !branch->isConditional()) return;
    if (llvm::isa<llvm::Constant>(branch->getCondition())) return;
    truths_[branch->getCondition()] = {block_, branch->getSuccessor(0) == block_};
  }

  void UseCondition(llvm::Use& condition) {
    const Truth truth = truths_.lookup(condition);
    if (truth.from == nullptr || !Dominates(truth.from)) return;
    condition.set(llvm::ConstantInt::getBool(condition->getContext(), truth.value));
    used_condition_ = true;
  }

  void Visit(llvm::Instruction& instruction) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store && store->isSimple()) {
      return VisitStore(*store);
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction); load && load->isSimple()) {
      return VisitLoad(*load);
    }
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if ((branch != nullptr && branch->isConditional()) ||
        llvm::isa<llvm::SelectInst>(instruction)) {
      UseCondition(instruction.getOperandUse(0));
    }
    if (IsUnique(instruction)) return;
    const bool touches_memory = instruction.mayReadOrWriteMemory();
    if (touches_memory) last_read_ = number_;
    if (HasEffect(instruction) || llvm::isa<llvm::AllocaInst>(instruction)) return;
    const auto [entry, is_new] = computed_.try_emplace(&instruction, Seen{&instruction, number_});
    if (is_new) return;
    Seen& earlier = entry->second;
    if (CanReuse(earlier, instruction, touches_memory)) {
      earlier.instruction->andIRFlags(&instruction);
      precision_.Merge(*earlier.instruction, instruction);
      Replace(instruction, earlier.instruction);
    } else {
      earlier = {&instruction, number_};
    }
  }

  bool CanReuse(const Seen& earlier, llvm::Instruction& instruction, bool touches_memory) {
    if (!Dominates(earlier.instruction->getParent())) return Hoist(*earlier.instruction);
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) return !touches_memory;
    if (!touches_memory && !call->isConvergent()) return true;
    if (call->isConvergent() && earlier.instruction->getParent() != block_) return false;
    if (touches_memory && writes_.IsCoherent(*call)) return false;
    return !writes_.MayChange(instruction, earlier.number, number_);
  }

  bool CanReuse(const Seen& earlier, llvm::LoadInst& load, Sharing sharing) {
    if (!Dominates(earlier.instruction->getParent())) return Hoist(*earlier.instruction);
    if (sharing == Sharing::kReadOnly) return true;
    return sharing != Sharing::kCoherent && !writes_.MayChange(load, earlier.number, number_);
  }

  // Moves `earlier`, which the current block repeats, to where it dominates both. That adds no work
  // if the two start the sides of one branch, and little if it only reads a uniform.
  bool Hoist(llvm::Instruction& earlier) {
    llvm::BasicBlock* fork = block_->getSinglePredecessor();
    const bool on_both_sides = fork != nullptr && llvm::succ_size(fork) == 2 &&
                               earlier.getParent()->getSinglePredecessor() == fork;
    if (!(on_both_sides || IsFixedAccess(&earlier)) || !CanSpeculate(earlier)) return false;
    if (!on_both_sides) {
      fork = graph_.block(
          graph_.CommonDominator(graph_.node(earlier.getParent()), graph_.node(block_)));
    }
    earlier.moveBefore(fork->getTerminator()->getIterator());
    return true;
  }

  void VisitLoad(llvm::LoadInst& load) {
    const Sharing sharing = writes_.SharingOf(load.getPointerOperand());
    Seen& earlier = accessed_[{load.getPointerOperand(), load.getType()}];
    if (earlier.instruction != nullptr && CanReuse(earlier, load, sharing)) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(earlier.instruction);
      if (store == nullptr) precision_.Merge(*earlier.instruction, load);
      Replace(load, store != nullptr ? store->getValueOperand() : earlier.instruction);
      return;
    }
    earlier = {&load, number_};
    if (sharing != Sharing::kReadOnly) last_read_ = number_;
  }

  void VisitStore(llvm::StoreInst& store) {
    Seen& earlier = accessed_[{store.getPointerOperand(), store.getValueOperand()->getType()}];
    const Seen overwritten = std::exchange(earlier, {&store, number_});
    if (llvm::isa_and_nonnull<llvm::StoreInst>(overwritten.instruction) &&
        overwritten.instruction->getParent() == block_ && last_read_ <= overwritten.number &&
        writes_.SharingOf(store.getPointerOperand()) != Sharing::kCoherent) {
      redundant_.push_back(overwritten.instruction);
    }
  }

  // If it was passed over as unique, the one user of `value` may now get an equal.
  void NoteSoleUser(llvm::Value* value, const llvm::Instruction& current) {
    if (!llvm::isa<llvm::Instruction>(value) || !value->hasOneUse()) return;
    auto* user = llvm::cast<llvm::Instruction>(value->user_back());
    const bool passed = user->getParent() == block_
                            ? user->comesBefore(&current)
                            : graph_.node(user->getParent()) < graph_.node(block_);
    if (passed && IsArithmetic(*user)) computed_.try_emplace(user, Seen{user});
  }

  void Replace(llvm::Instruction& instruction, llvm::Value* value) {
    NoteSoleUser(value, instruction);
    instruction.replaceAllUsesWith(value);
    redundant_.push_back(&instruction);
  }

  const FlowGraph& graph_;
  Writes writes_;
  Precision precision_;

  // The latest of each kind, which need not dominate the current block.
  llvm::DenseMap<llvm::Instruction*, Seen, SameComputation> computed_;
  llvm::DenseMap<std::pair<llvm::Value*, llvm::Type*>, Seen> accessed_;
  InstructionMap<Truth> truths_;

  llvm::BasicBlock* block_ = nullptr;
  unsigned number_ = 0;
  unsigned last_read_ = 0;
  std::vector<llvm::Instruction*> redundant_;
  bool used_condition_ = false;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.empty()) continue;
    const FlowGraph graph(function);
    changed |= RemoveUnreachableBlocks(graph);
    changed |= MergeTwinPhis(graph);
    changed |= Remover(graph).Run();
  }
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::remove_redundancy

namespace weft::passes {

const Pass& RemoveRedundancy() {
  static constexpr Pass kPass = {
      .name = "remove-redundancy",
      .summary = "Reuse values that were already computed, loaded or stored",
      .invalidates = {Property::kStructured},
      .run = remove_redundancy::Run,
  };
  return kPass;
}

}  // namespace weft::passes
