#include "passes/legalize_integers/variables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/legalize_integers/signatures.h"
#include "passes/legalize_integers/wide.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/word_views.h"

namespace weft::legalize_integers {
namespace {

using llvm::Value;

// The most bytes of an aggregate that is loaded or stored in parts.
constexpr uint64_t kMaxSize = 1 << 16;

// Visits the parts that are no aggregates with such an integer, each with its indices and offset.
void ForEachPart(llvm::Type* type, const llvm::DataLayout& layout,
                 llvm::function_ref<void(llvm::Type*, llvm::ArrayRef<unsigned>, uint64_t)> visit,
                 llvm::SmallVector<unsigned, 4> path = {}, uint64_t offset = 0) {
  if (!type->isAggregateType() || !HoldsIllegal(type)) return visit(type, path, offset);
  path.push_back(0);
  for (unsigned& i = path.back(); i < PartCount(type); ++i) {
    ForEachPart(PartType(type, i), layout, visit, path, offset + OffsetOfPart(type, i, layout));
  }
}

bool AccessParts(llvm::Instruction& access) {
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const llvm::DataLayout& layout = access.getDataLayout();
  if (!type->isAggregateType() || !HoldsIllegal(type) || layout.getTypeAllocSize(type) > kMaxSize) {
    return false;
  }
  llvm::IRBuilder<> builder(&access);
  const bool loads = llvm::isa<llvm::LoadInst>(access);
  if (const uint64_t size = layout.getTypeAllocSize(type);
      size % 4 == 0 && llvm::isa<llvm::ConstantAggregateZero>(access.getOperand(0))) {
    access.setOperand(
        0, llvm::Constant::getNullValue(llvm::ArrayType::get(builder.getInt32Ty(), size / 4)));
    return true;
  }
  Value* whole = loads ? llvm::PoisonValue::get(type) : access.getOperand(0);
  ForEachPart(type, layout, [&](llvm::Type* part, llvm::ArrayRef<unsigned> path, uint64_t offset) {
    Value* address = builder.CreateConstGEP1_32(builder.getInt8Ty(),
                                                llvm::getLoadStorePointerOperand(&access), offset);
    const llvm::Align align = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), offset);
    if (loads) {
      Value* value = builder.CreateAlignedLoad(part, address, align, access.isVolatile());
      whole = builder.CreateInsertValue(whole, value, path);
    } else {
      builder.CreateAlignedStore(builder.CreateExtractValue(whole, path), address, align,
                                 access.isVolatile());
    }
  });
  if (loads) access.replaceAllUsesWith(whole);
  access.eraseFromParent();
  return true;
}

// The same address without such a type, where `pointer` is a step over one.
Value* ByBytes(llvm::IRBuilderBase& builder, Value* pointer) {
  auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
  if (step == nullptr || !step->getType()->isPointerTy() ||
      !HoldsIllegal(step->getSourceElementType())) {
    return pointer;
  }
  Value* base = step->getPointerOperand();
  if (llvm::isa<llvm::Constant>(base)) base = ByBytes(builder, base);
  return builder.CreatePtrAdd(
      base, llvm::emitGEPOffset(&builder, builder.GetInsertBlock()->getDataLayout(), step));
}

bool Respell(llvm::Instruction& instruction) {
  llvm::IRBuilder<> builder(&instruction);
  bool changed = false;
  for (llvm::Use& operand : instruction.operands()) {
    if (!llvm::isa<llvm::ConstantExpr>(operand)) continue;
    Value* pointer = ByBytes(builder, operand);
    changed |= pointer != operand;
    operand.set(pointer);
  }
  if (Value* pointer = ByBytes(builder, &instruction); pointer != &instruction) {
    instruction.replaceAllUsesWith(pointer);
    instruction.eraseFromParent();
    return true;
  }
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    return (HoldsIllegal(local->getAllocatedType()) && KeepInWords(*local)) || changed;
  }
  return (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && AccessParts(instruction)) ||
         changed;
}

}  // namespace

bool HoldsIllegal(const llvm::Type* type) {
  if (type->isIntegerTy()) return IsOdd(type) || IsWide(type);
  return type->isAggregateType() && llvm::any_of(type->subtypes(), HoldsIllegal);
}

bool RespellVariables(llvm::Module& module) {
  bool changed = false;
  for (llvm::GlobalVariable& variable : module.globals()) {
    changed |= variable.hasInitializer() && !variable.use_empty() &&
               HoldsIllegal(variable.getValueType()) && KeepInWords(variable);
  }
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      changed |= Respell(instruction);
    }
  }
  return changed;
}

}  // namespace weft::legalize_integers
