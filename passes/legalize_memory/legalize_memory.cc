// Clang copies and clears aggregates by the byte, which hides their members from promotion and
// cannot move a resource. A `memcpy`, `memmove` or `memset` of a whole variable or member becomes a
// typed load and store, a constant byte offset becomes a path, and lifetime markers go. What does
// not line up with a type stays, for `select-instructions` to take apart.
//
//   memcpy(%a, %b, 16)              =>    store (load { float, [3 x i32] }, %b), %a
//   load float, (gep i8, %a, 4)           load float, (gep { float, float }, %a, 0, 1)

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/address_spaces.h"
#include "pipeline/transform/typed_memory.h"
#include "pipeline/transform/word_views.h"

namespace weft::legalize_memory {
namespace {

bool TypeTransfer(llvm::MemIntrinsic& transfer, const WordViews& views) {
  auto* size = llvm::dyn_cast<llvm::ConstantInt>(transfer.getLength());
  if (size == nullptr || transfer.isVolatile()) return false;
  const llvm::DataLayout& layout = transfer.getDataLayout();
  const auto type_at = [&](const llvm::Value* pointer) {
    return LeadingTypeOfSize(PointeeOf(pointer), size->getLimitedValue(), layout);
  };
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer);
  llvm::Type* type = type_at(transfer.getRawDest());
  if (copy != nullptr) {
    llvm::Type* source = type_at(copy->getRawSource());
    if (type != nullptr && source != nullptr && type != source) return false;
    if (type == nullptr) type = source;
  }
  if (type == nullptr || !MayTransferAs(type, transfer) ||
      (HasPhysicalPointers(*transfer.getModule()) && !IsDense(type, layout))) {
    return false;
  }
  // Its padding may prove to hold data, once calls are inlined.
  const auto is_undecided = [&](llvm::Value* operand) {
    const llvm::Value* root = RootOf(operand);
    return views.undecided.contains(root) ||
           (root->getType()->isPointerTy() && llvm::isa<llvm::Argument, llvm::LoadInst>(root));
  };
  if (copy != nullptr && !HoldsResource(type) && !IsDense(type, layout) &&
      llvm::any_of(transfer.args(), is_undecided)) {
    return false;
  }
  llvm::IRBuilder<> builder(&transfer);
  llvm::Value* value = llvm::Constant::getNullValue(type);
  if (copy != nullptr) {
    value =
        builder.CreateAlignedLoad(type, copy->getRawSource(), copy->getSourceAlign().valueOrOne());
  } else if (auto* byte = llvm::dyn_cast<llvm::ConstantInt>(transfer.getArgOperand(1));
             byte == nullptr || !byte->isZero()) {
    return false;
  }
  builder.CreateAlignedStore(value, transfer.getRawDest(), transfer.getDestAlign().valueOrOne());
  transfer.eraseFromParent();
  return true;
}

// An offset such as `gep i8, p, 4` or `gep float, p, 1` into something of known type.
bool TypeOffset(llvm::GetElementPtrInst& step) {
  llvm::Type* const outer = PointeeOf(step.getPointerOperand());
  const llvm::DataLayout& layout = step.getDataLayout();
  const auto& bytes = llvm::cast<llvm::GEPOperator>(step);
  ByteOffset offset;
  if (IsTypedStep(bytes) || outer == nullptr || !outer->isSized() || outer->isScalableTy() ||
      !AddStep(bytes, layout, offset) || !offset.terms.empty() ||
      static_cast<uint64_t>(offset.constant) >= layout.getTypeAllocSize(outer)) {
    return false;
  }
  llvm::IRBuilder<> builder(&step);
  llvm::Value* typed = TypedMemory(builder, {step.getPointerOperand(), outer}).PointerTo(offset);
  if (typed == nullptr) return false;
  step.replaceAllUsesWith(typed);
  step.eraseFromParent();
  return true;
}

bool Legalize(llvm::Instruction& instruction, const WordViews& views) {
  if (instruction.isLifetimeStartOrEnd()) {
    instruction.eraseFromParent();
    return true;
  }
  if (llvm::isa<llvm::MemTransferInst, llvm::MemSetInst>(instruction)) {
    return TypeTransfer(llvm::cast<llvm::MemIntrinsic>(instruction), views);
  }
  auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
  return step != nullptr && TypeOffset(*step);
}

// Clang has an address space for `static` variables, and only those without one are promoted.
bool GatherStatics(llvm::Module& module) {
  constexpr unsigned kPrivateAddressSpace = 10;
  bool changed = false;
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    if (global.getAddressSpace() == kPrivateAddressSpace && global.hasLocalLinkage()) {
      changed |= MoveToAddressSpace(global, 0);
    }
  }
  return changed;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = !unit.target().HasPhysicalPointers() && GatherStatics(*unit.ir);
  const bool is_shader = unit.target().IsSpirv() && !unit.target().HasPhysicalPointers();
  const WordViews views = is_shader ? ViewAsWords(*unit.ir) : WordViews();
  changed |= views.changed;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      changed |= Legalize(instruction, views);
    }
  }
  return ChangedIf(changed);
}

// Other memory may stay bytes until `select-instructions`.
bool TreatsResourceAsBytes(llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::MemIntrinsic>(instruction) && !instruction.isLifetimeStartOrEnd())
    return false;
  return llvm::any_of(llvm::cast<llvm::CallInst>(instruction).args(), [](llvm::Value* argument) {
    llvm::Type* pointee = argument->getType()->isPointerTy() ? PointeeOf(argument) : nullptr;
    return pointee != nullptr && HoldsResource(pointee);
  });
}

Flaw Verify(const Unit& unit) {
  return FindLeftover(unit, TreatsResourceAsBytes, [](Unit& copy) { Run(copy, {}); });
}

}  // namespace
}  // namespace weft::legalize_memory

namespace weft::passes {

const Pass& LegalizeMemory() {
  static constexpr Pass kPass = {
      .name = "legalize-memory",
      .summary = "Turn byte copies and byte offsets into typed accesses",
      .provides = {Property::kTypedMemory},
      .invalidates = {Property::kPromoted},
      .verify = legalize_memory::Verify,
      .applies = [](const Unit& unit) { return unit.language == Language::kIr; },
      .run = legalize_memory::Run,
  };
  return kPass;
}

}  // namespace weft::passes
