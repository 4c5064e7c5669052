#include "passes/finish_intrinsics/entry_effects.h"

#include <utility>

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::finish_intrinsics {
namespace {

using Calls = llvm::SmallSetVector<llvm::Instruction*, 8>;

// `calls`, and every call that leads to one of them. Only membership has a meaning, not the order.
Calls WithCallers(llvm::ArrayRef<llvm::CallInst*> calls) {
  Calls all(calls.begin(), calls.end());
  llvm::SmallPtrSet<const llvm::Function*, 4> seen;
  for (size_t i = 0; i < all.size(); ++i) {
    llvm::Function* function = all[i]->getFunction();
    if (!seen.insert(function).second) continue;
    for (llvm::User* user : function->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) all.insert(call);
    }
  }
  return all;
}

llvm::SmallVector<llvm::CallInst*> CallsOf(llvm::Module& module,
                                           llvm::function_ref<bool(const OperationRow&)> matches) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Function& function : module) {
    if (!matches(OperationOf(&function))) continue;
    for (llvm::User* user : function.users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) calls.push_back(call);
    }
  }
  return calls;
}

// The critical section of one pixel shader.
class Section {
 public:
  // Both sets have the calls that lead to their members.
  Section(llvm::Function& entry, const Calls& accesses, const Calls& discards)
      : dominators_(entry) {
    cycles_.compute(entry);
    bool is_needed = false;
    llvm::SmallVector<llvm::Instruction*, 4> own_discards;
    for (llvm::Instruction& instruction : InstructionsOf(entry)) {
      if (!dominators_.isReachableFromEntry(instruction.getParent())) continue;
      is_needed |= accesses.contains(&instruction);
      if (discards.contains(&instruction) && !OperationName(&instruction).empty()) {
        own_discards.push_back(&instruction);
      } else if (llvm::isa<llvm::ReturnInst>(instruction) || accesses.contains(&instruction) ||
                 discards.contains(&instruction)) {
        Include(instruction);
      }
    }
    if (!is_needed) {
      start_ = nullptr;
      return;
    }
    // A pixel that is discarded before the section need not wait for it. Each discard that joins
    // the section may move its start before another.
    for (const llvm::Instruction* before = nullptr; std::exchange(before, start_) != start_;) {
      const llvm::SmallPtrSet<llvm::BasicBlock*, 16> after(llvm::from_range,
                                                           llvm::depth_first(start_->getParent()));
      for (llvm::Instruction* discard : own_discards) {
        if (after.contains(discard->getParent())) Include(*discard);
      }
    }
  }

  // Null if the shader needs none.
  llvm::Instruction* start() const { return start_; }
  // Its accesses, and what may leave it.
  llvm::ArrayRef<llvm::Instruction*> members() const { return members_.getArrayRef(); }

 private:
  // It must begin exactly once, so at the last place before all its members that is in no loop.
  void Include(llvm::Instruction& member) {
    members_.insert(&member);
    start_ = start_ ? dominators_.findNearestCommonDominator(start_, &member) : &member;
    while (cycles_.getCycle(start_->getParent()) != nullptr) {
      start_ = dominators_.getNode(start_->getParent())->getIDom()->getBlock()->getTerminator();
    }
  }

  const llvm::DominatorTree dominators_;
  llvm::CycleInfo cycles_;
  llvm::Instruction* start_ = nullptr;
  Calls members_;
};

// The returns and discards among `members`, and the discards in what they call.
void CollectExits(llvm::ArrayRef<llvm::Instruction*> members, const Calls& discards, Calls& exits) {
  Calls pending(members.begin(), members.end());
  for (size_t i = 0; i < pending.size(); ++i) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(pending[i]);
    if (call != nullptr && !discards.contains(call)) continue;
    if (call == nullptr || !OperationName(call).empty()) {
      exits.insert(pending[i]);
    } else if (llvm::Function* callee = call->getCalledFunction()) {
      for (llvm::Instruction& inner : InstructionsOf(*callee)) {
        if (discards.contains(&inner)) pending.insert(&inner);
      }
    }
  }
}

// In a library, the variables of other shaders stand beside its own.
bool IsInputOf(const llvm::Function& entry, const llvm::GlobalVariable& global) {
  const auto is_in_entry = [&](const llvm::User* user) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    return instruction != nullptr && instruction->getFunction() == &entry;
  };
  return llvm::any_of(global.users(), is_in_entry) ||
         llvm::none_of(*entry.getParent(), [&](const llvm::Function& other) {
           return &other != &entry && ExecutionModelOf(other);
         });
}

// A shader that runs per sample, or at a coarser rate, is ordered at that rate. Pixels are the
// default, which `declare-capabilities` adds.
void SetInterlockMode(llvm::Function& entry) {
  using Mode = spv::ExecutionMode;
  for (const Attribute mode : AttributesOf(entry).All(Attr::kExecutionMode)) {
    const auto number = static_cast<Mode>(mode.Int().value_or(0));
    if (number >= Mode::PixelInterlockOrderedEXT &&
        number <= Mode::ShadingRateInterlockUnorderedEXT)
      return;
  }
  for (const llvm::GlobalVariable& global : entry.getParent()->globals()) {
    const auto built_in = FindDecoration(AttributesOf(global), spv::Decoration::BuiltIn);
    const auto kind = static_cast<spv::BuiltIn>(built_in ? built_in->Int(1).value_or(0) : 0);
    if (kind != spv::BuiltIn::SampleId && kind != spv::BuiltIn::ShadingRateKHR) continue;
    if (!IsInputOf(entry, global)) continue;
    AddExecutionMode(entry, kind == spv::BuiltIn::SampleId ? Mode::SampleInterlockOrderedEXT
                                                           : Mode::ShadingRateInterlockOrderedEXT);
    return;
  }
}

void CallBefore(llvm::Instruction* place, IrOp operation) {
  llvm::IRBuilder<> builder(place);
  CallOperation(builder, operation, builder.getVoidTy());
}

}  // namespace

bool MoveExecutionMode(Unit& unit, llvm::CallInst& call) {
  const bool takes_ids = IsOperation(&call, IrOp::kSpirvExecutionModeId);
  llvm::SmallVector<AttributeArgument, 4> operands;
  for (llvm::Value* operand : call.args()) {
    const bool is_literal = !takes_ids || operands.empty();
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(operand); load != nullptr && !is_literal) {
      auto* global = llvm::dyn_cast<llvm::GlobalVariable>(load->getPointerOperand());
      if (global != nullptr && global->isExternallyInitialized()) operand = global;
    }
    if (auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
        number != nullptr && is_literal) {
      operands.emplace_back(number->getLimitedValue());
    } else if (llvm::isa<llvm::Constant>(operand) && !is_literal) {
      operands.emplace_back(llvm::cast<llvm::Constant>(operand));
    } else {
      unit.Error(call, "an execution mode and its operands must be integer constants");
      return false;
    }
  }
  const Attribute mode = Attribute::Get(call.getContext(), Attr::kExecutionMode, operands);
  for (llvm::Instruction* site : WithCallers(&call)) {
    llvm::Function& function = *site->getFunction();
    const Attributes attributes = AttributesOf(function);
    if (ExecutionModelOf(function) && !llvm::is_contained(attributes.All(), mode)) {
      SetAttributes(function, attributes.With(mode));
    }
  }
  call.eraseFromParent();
  return true;
}

void PlaceInterlocks(llvm::Module& module) {
  const llvm::SmallVector<llvm::CallInst*> markers =
      CallsOf(module, [](const OperationRow& row) { return row.id == IrOp::kInterlock; });
  const Calls accesses = WithCallers(markers);
  const Calls discards = WithCallers(CallsOf(
      module, [](const OperationRow& row) { return row.Has(OperationRow::kEndsInvocation); }));
  Calls exits;
  for (llvm::Function& entry : module) {
    if (ExecutionModelOf(entry) != spv::ExecutionModel::Fragment) continue;
    const Section section(entry, accesses, discards);
    if (section.start() == nullptr) continue;
    CallBefore(section.start(), IrOp::kSpirvBeginInvocationInterlockEXT);
    CollectExits(section.members(), discards, exits);
    SetInterlockMode(entry);
  }
  for (llvm::Instruction* exit : exits) CallBefore(exit, IrOp::kSpirvEndInvocationInterlockEXT);
  for (llvm::CallInst* marker : markers) marker->eraseFromParent();
}

}  // namespace weft::finish_intrinsics
