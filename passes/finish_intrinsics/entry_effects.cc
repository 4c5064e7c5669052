#include "passes/finish_intrinsics/entry_effects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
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

// The section must begin exactly once, so it begins at the last place before all accesses that
// every invocation passes and that is in no loop.
llvm::Instruction* StartOfSection(llvm::Function& entry, const Calls& accesses) {
  const llvm::DominatorTree dominators(entry);
  llvm::CycleInfo cycles;
  cycles.compute(entry);
  llvm::Instruction* start = nullptr;
  bool is_needed = false;
  for (llvm::Instruction& instruction : InstructionsOf(entry)) {
    if (!accesses.contains(&instruction) && !llvm::isa<llvm::ReturnInst>(instruction)) continue;
    if (!dominators.isReachableFromEntry(instruction.getParent())) continue;
    is_needed |= accesses.contains(&instruction);
    start = start ? dominators.findNearestCommonDominator(start, &instruction) : &instruction;
  }
  if (!is_needed) return nullptr;
  while (cycles.getCycle(start->getParent()) != nullptr) {
    start = dominators.getNode(start->getParent())->getIDom()->getBlock()->getTerminator();
  }
  return start;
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

void PlaceInterlocks(llvm::Module& module, llvm::ArrayRef<llvm::CallInst*> accesses) {
  const Calls all = WithCallers(accesses);
  for (llvm::Function& entry : module) {
    if (ExecutionModelOf(entry) != spv::ExecutionModel::Fragment) continue;
    llvm::Instruction* start = StartOfSection(entry, all);
    if (start == nullptr) continue;
    CallBefore(start, IrOp::kSpirvBeginInvocationInterlockEXT);
    for (llvm::BasicBlock& block : entry) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) {
        CallBefore(block.getTerminator(), IrOp::kSpirvEndInvocationInterlockEXT);
      }
    }
    SetInterlockMode(entry);
  }
  for (llvm::CallInst* access : accesses) access->eraseFromParent();
}

}  // namespace weft::finish_intrinsics
