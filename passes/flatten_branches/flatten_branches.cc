// Runs both sides of a branch and selects, where they are cheap and cannot fault, and joins the
// tests of `&&` and `||` likewise. `[branch]` forbids this, and `[flatten]` lifts the limit on
// cost. No convergent call moves, so a branch around one keeps its hint for the driver.
//
//   br %c, A, J                          %y = fmul %x, 2.0
//   A: %y = fmul %x, 2.0           =>    %r = select %c, %y, %x
//   J: %r = phi [%y, A], [%x, ...]

#include <algorithm>
#include <vector>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/cost.h"
#include "pipeline/transform/speculation.h"

namespace weft::passes {
namespace {

enum class Hint : uint8_t { kNone, kBranch, kFlatten };

// Costs are in eighths of an addition, so that free instructions still bound a search.
constexpr unsigned kFree = 1;
constexpr unsigned kSimple = 8;
constexpr unsigned kForbidden = 1U << 24;
constexpr unsigned kFlattenBudget = 4096 * kSimple;

unsigned CostOf(llvm::Instruction& instruction) {
  if (!CanSpeculate(instruction)) return kForbidden;
  return std::max(kFree, WorkOf(instruction) * kSimple);
}

// Whether a value is plainly the same in all lanes: a few operations on constants and uniforms.
bool IsUniform(llvm::Value* value) {
  constexpr unsigned kMaxValues = 32;
  llvm::SmallVector<llvm::Value*, kMaxValues> values = {value};
  for (unsigned i = 0; i < values.size(); ++i) {
    if (llvm::isa<llvm::Constant>(values[i])) continue;
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(values[i]);
    if (instruction == nullptr || values.size() > kMaxValues || !CanSpeculate(*instruction)) {
      return false;
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) {
      llvm::Value* root = RootOf(load->getPointerOperand());
      if (llvm::isa<llvm::GlobalVariable>(root) && !IsPushConstant(root)) return false;
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction)) {
      if (call->arg_empty()) return false;  // a built-in
      llvm::append_range(values, call->args());
    } else {
      llvm::append_range(values, instruction->operand_values());
    }
  }
  return true;
}

// The blocks that only one edge leads to, as far as they could run unconditionally.
struct Arm {
  llvm::SmallVector<llvm::BasicBlock*, 2> blocks;
  llvm::BasicBlock* last;  // the head if there are none
  llvm::BasicBlock* next;  // null if `last` branches again
  unsigned cost = 0;
};

class Flattener {
 public:
  Flattener(llvm::Function& function, unsigned budget)
      : function_(function),
        budget_(budget),
        hint_kind_(function.getContext().getMDKindID("hlsl.controlflow.hint")),
        passed_(function.getMaxBlockNumber()) {}

  // Inner branches first.
  bool Run() {
    const BlockSearch search(function_);
    bool changed = RemoveUnreachableBlocks(search);
    const std::vector<llvm::BasicBlock*> order = ReversePostOrder(search);
    for (llvm::BasicBlock* head : Backwards(order)) {
      while (Flatten(*head)) changed = true;
      passed_.set(head->getNumber());
    }
    if (changed) TidyBlocks(function_);
    return changed;
  }

 private:
  Hint HintOf(const llvm::Instruction& branch) const {
    const llvm::MDNode* node = branch.getMetadata(hint_kind_);
    if (node == nullptr || node->getNumOperands() != 2) return Hint::kNone;
    const auto* kind = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(1));
    if (kind == nullptr || kind->isZero()) return Hint::kNone;
    return kind->isOne() ? Hint::kBranch : Hint::kFlatten;
  }

  // A wave runs both sides of a branch that parts its lanes anyway, but only one of any other.
  unsigned BudgetOf(const llvm::BranchInst& branch) const {
    if (HintOf(branch) == Hint::kFlatten) return kFlattenBudget;
    return IsUniform(branch.getCondition()) ? budget_ / 4 : budget_;
  }

  // A branch none of whose edges closes a cycle, or null.
  llvm::BranchInst* ForwardBranch(llvm::BasicBlock& block) const {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    const auto is_ahead = [&](llvm::BasicBlock* target) { return passed_[target->getNumber()]; };
    return branch != nullptr && llvm::all_of(llvm::successors(&block), is_ahead) ? branch : nullptr;
  }

  Arm Follow(llvm::BasicBlock& head, llvm::BasicBlock* first, unsigned budget) const {
    Arm arm = {{}, &head, first};
    while (arm.next != nullptr && arm.next->hasOneUse()) {
      llvm::BranchInst* branch = ForwardBranch(*arm.next);
      if (branch == nullptr) break;
      for (llvm::Instruction& instruction : *arm.next) {
        arm.cost += &instruction == branch ? kFree : CostOf(instruction);
        if (arm.cost > budget) return arm;
      }
      arm.blocks.push_back(arm.last = arm.next);
      arm.next = branch->isConditional() ? nullptr : branch->getSuccessor(0);
    }
    return arm;
  }

  // The cost of selects for the phis of `join` that differ between two of its predecessors.
  static unsigned SelectCost(llvm::BasicBlock& join, llvm::BasicBlock* left,
                             llvm::BasicBlock* right) {
    unsigned cost = 0;
    for (llvm::PHINode& phi : join.phis()) {
      if (phi.getIncomingValueForBlock(left) == phi.getIncomingValueForBlock(right)) continue;
      llvm::Type* type = phi.getType()->getScalarType();
      if (!type->isIntegerTy() && !type->isFloatingPointTy()) return kForbidden;
      cost += ComponentCount(phi.getType()) * kSimple / 2;
    }
    return cost;
  }

  bool Flatten(llvm::BasicBlock& head) {
    llvm::BranchInst* branch = ForwardBranch(head);
    if (branch == nullptr || !branch->isConditional() || HintOf(*branch) == Hint::kBranch ||
        branch->getSuccessor(0) == branch->getSuccessor(1)) {
      return false;
    }
    const unsigned budget = BudgetOf(*branch);
    const Arm arms[] = {Follow(head, branch->getSuccessor(0), budget),
                        Follow(head, branch->getSuccessor(1), budget)};
    if (arms[0].next != nullptr && arms[0].next == arms[1].next) {
      const unsigned selects = SelectCost(*arms[0].next, arms[0].last, arms[1].last);
      if (arms[0].cost + arms[1].cost + selects > budget) return false;
      FlattenDiamond(*branch, arms[0], arms[1]);
      return true;
    }
    return JoinTests(*branch, 0, arms[0], budget) || JoinTests(*branch, 1, arms[1], budget);
  }

  static void Hoist(const Arm& arm, llvm::BranchInst& branch) {
    for (llvm::BasicBlock* block : arm.blocks) {
      branch.getParent()->splice(branch.getIterator(), block, block->begin(),
                                 block->getTerminator()->getIterator());
    }
  }

  // Leaves the arm's blocks unreachable and without edges.
  static void Detach(const Arm& arm) {
    for (llvm::BasicBlock* block : arm.blocks) KeepOnlyEdge(*block, nullptr);
  }

  // Makes the head's edge to `join` stand for the edges from `if_true` and `if_false`.
  static void SelectPhis(llvm::BranchInst& branch, llvm::BasicBlock& join,
                         llvm::BasicBlock* if_true, llvm::BasicBlock* if_false) {
    llvm::IRBuilder<> builder(&branch);
    llvm::BasicBlock* head = branch.getParent();
    for (llvm::PHINode& phi : join.phis()) {
      llvm::Value* left = phi.getIncomingValueForBlock(if_true);
      llvm::Value* right = phi.getIncomingValueForBlock(if_false);
      llvm::Value* chosen =
          left == right ? left : builder.CreateSelect(branch.getCondition(), left, right);
      if (if_true == head || if_false == head) {
        phi.setIncomingValueForBlock(head, chosen);
      } else {
        phi.addIncoming(chosen, head);
      }
    }
  }

  static void FlattenDiamond(llvm::BranchInst& branch, const Arm& if_true, const Arm& if_false) {
    llvm::BasicBlock& join = *if_true.next;
    Hoist(if_true, branch);
    Hoist(if_false, branch);
    SelectPhis(branch, join, if_true.last, if_false.last);
    Detach(if_true);
    Detach(if_false);
    KeepOnlyEdge(*branch.getParent(), &join);
    if (!join.hasOneUse()) return;
    for (llvm::PHINode& phi : llvm::make_early_inc_range(join.phis())) {
      phi.replaceAllUsesWith(phi.getIncomingValue(0));
      phi.eraseFromParent();
    }
  }

  // If the arm on `side` ends in a test that shares a target with `branch`, makes one test of both.
  bool JoinTests(llvm::BranchInst& branch, unsigned side, const Arm& arm, unsigned budget) const {
    if (arm.next != nullptr) return false;
    auto& second = *llvm::cast<llvm::BranchInst>(arm.last->getTerminator());
    llvm::BasicBlock* head = branch.getParent();
    llvm::BasicBlock* shared = branch.getSuccessor(1 - side);
    const bool alike = second.getSuccessor(1 - side) == shared;
    llvm::BasicBlock* other = second.getSuccessor(alike ? side : 1 - side);
    if ((!alike && second.getSuccessor(side) != shared) || other == shared ||
        arm.cost + SelectCost(*shared, head, arm.last) > budget) {
      return false;
    }
    Hoist(arm, branch);
    SelectPhis(branch, *shared, side == 0 ? arm.last : head, side == 0 ? head : arm.last);
    for (llvm::PHINode& phi : other->phis()) {
      phi.addIncoming(phi.getIncomingValueForBlock(arm.last), head);
    }
    llvm::IRBuilder<> builder(&branch);
    llvm::Value* next = alike ? second.getCondition() : builder.CreateNot(second.getCondition());
    branch.setCondition(side == 0 ? builder.CreateLogicalAnd(branch.getCondition(), next)
                                  : builder.CreateLogicalOr(branch.getCondition(), next));
    branch.setSuccessor(side, other);
    if (llvm::MDNode* hint = second.getMetadata(hint_kind_)) branch.setMetadata(hint_kind_, hint);
    Detach(arm);
    return true;
  }

  llvm::Function& function_;
  unsigned budget_;
  unsigned hint_kind_;
  llvm::BitVector passed_;  // by block number
};

Outcome Run(Unit& unit, const PassArguments& arguments) {
  const auto budget = static_cast<unsigned>(
      std::clamp<int64_t>(arguments.Int("cost"), 0, kFlattenBudget / kSimple) * kSimple + kSimple -
      1);
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.empty()) continue;
    changed |= Flattener(function, budget).Run();
  }
  return ChangedIf(changed);
}

constexpr PassOption kOptions[] = {
    {"cost", "the most work, in additions, to run needlessly for a branch that parts a wave",
     int64_t{16}},
};

}  // namespace

const Pass& FlattenBranches() {
  static constexpr Pass kPass = {
      .name = "flatten-branches",
      .summary = "Replace small branches, and those marked [flatten], by selects",
      .options = kOptions,
      .invalidates = {Property::kStructured},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
