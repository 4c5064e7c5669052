#include "pipeline/analysis/divergence.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

using spv::BuiltIn;

constexpr BuiltIn kSharedInputs[] = {BuiltIn::WorkgroupId,  BuiltIn::NumWorkgroups,
                                     BuiltIn::SubgroupSize, BuiltIn::SubgroupId,
                                     BuiltIn::NumSubgroups, BuiltIn::DrawIndex};

enum class Varies : uint8_t { kWithOperands, kAlways, kNever };

Varies ClassifyCall(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return Varies::kAlways;
  const uint16_t traits = TraitsOf(callee);
  if ((traits & OperationRow::kPerLane) != 0) return Varies::kAlways;
  if ((traits & OperationRow::kPerWave) != 0) return Varies::kNever;
  // Arithmetic has a scope, a group operation and a value.
  if ((traits & OperationRow::kCombinesLanes) != 0 && call.arg_size() >= 3) {
    const auto* operation = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
    return operation != nullptr && operation->isZero() ? Varies::kNever : Varies::kAlways;
  }
  return Varies::kWithOperands;
}

bool IsPerLaneInput(const llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr || !HasStorage(*global, spv::StorageClass::Input)) return false;
  const std::optional<Attribute> built_in =
      FindDecoration(AttributesOf(*global), spv::Decoration::BuiltIn);
  return !built_in ||
         !llvm::is_contained(kSharedInputs, static_cast<BuiltIn>(built_in->Int(1).value_or(0)));
}

// Whether each lane has memory of its own there.
bool IsPrivate(const llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr) return llvm::isa<llvm::AllocaInst>(root);
  return !global->isConstant() && global->getAddressSpace() != 3 && !Declaration::Of(*global);
}

// Spreads along uses, from a branch to the blocks that it controls, and through private variables,
// which stand for their contents.
class Propagation {
 public:
  Propagation(llvm::Function& function, llvm::DenseSet<const llvm::Value*>& divergent)
      : function_(function), post_dominators_(function), divergent_(divergent) {}

  void Run() {
    for (const llvm::Argument& argument : function_.args()) Mark(&argument);
    for (const llvm::Instruction& instruction : InstructionsOf(function_)) Seed(instruction);
    while (!work_.empty()) {
      const llvm::Value* value = work_.pop_back_val();
      if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(value)) {
        SpreadInBlock(*block);
      } else {
        SpreadFromValue(*value);
      }
    }
  }

 private:
  void Mark(const llvm::Value* value) {
    if (divergent_.insert(value).second) work_.push_back(value);
  }

  void MarkContents(const llvm::Value* pointer) {
    const llvm::Value* root = RootOf(pointer);
    if (!IsPrivate(root) || !written_.insert(root).second) return;
    for (const llvm::Instruction* load : loads_.lookup(root)) Mark(load);
  }

  void Seed(const llvm::Instruction& instruction) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const llvm::Value* root = RootOf(load->getPointerOperand());
      loads_[root].push_back(load);
      if (IsPerLaneInput(root) || written_.contains(root)) Mark(load);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      const Varies varies = ClassifyCall(*call);
      if (varies == Varies::kNever) per_wave_.insert(call);
      if (varies != Varies::kAlways) return;
      Mark(call);
      for (const llvm::Value* argument : call->args()) {
        if (argument->getType()->isPointerTy()) MarkContents(argument);
      }
    } else if (instruction.isAtomic()) {
      Mark(&instruction);
    }
  }

  void SpreadFromValue(const llvm::Value& value) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&value)) {
      MarkContents(store->getPointerOperand());
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction != nullptr && instruction->isTerminator()) Part(*instruction->getParent());
    for (const llvm::User* user : value.users()) {
      if (!per_wave_.contains(user)) Mark(user);
    }
  }

  // Lanes that run a block at different times may get different values from it.
  void SpreadInBlock(const llvm::BasicBlock& block) {
    for (const llvm::Instruction& instruction : block) {
      if (llvm::isa<llvm::PHINode, llvm::StoreInst>(instruction) ||
          per_wave_.contains(&instruction)) {
        Mark(&instruction);
      }
    }
    Part(block);
  }

  void Part(const llvm::BasicBlock& block) {
    if (llvm::succ_size(&block) < 2) return;
    const llvm::DomTreeNode* join = post_dominators_.getNode(&block)->getIDom();
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = post_dominators_.getNode(successor);
           node != join && node->getBlock() != nullptr; node = node->getIDom()) {
        Mark(node->getBlock());
      }
    }
    if (join->getBlock() == nullptr) return;
    for (const llvm::PHINode& phi : join->getBlock()->phis()) {
      if (phi.hasConstantValue() == nullptr) Mark(&phi);
    }
  }

  llvm::Function& function_;
  const llvm::PostDominatorTree post_dominators_;
  llvm::DenseSet<const llvm::Value*>& divergent_;
  llvm::SmallVector<const llvm::Value*, 32> work_;
  llvm::DenseSet<const llvm::Value*> per_wave_;
  llvm::DenseSet<const llvm::Value*> written_;  // variables that may hold divergent values
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 2>> loads_;
};

}  // namespace

Divergence::Divergence(llvm::Function& function) { Propagation(function, divergent_).Run(); }

}  // namespace weft
