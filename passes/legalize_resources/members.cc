#include "passes/legalize_resources/members.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/retype_access.h"
#include "pipeline/transform/simplify.h"

namespace weft::legalize_resources {
namespace {

using llvm::Instruction;

constexpr uint64_t kWordSize = 4;

// The type of a variable that has no other than LLVM's, or null.
llvm::Type* PlainType(llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global != nullptr && Declaration::Of(*global)) return nullptr;
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(root);
  return local != nullptr && local->isArrayAllocation() ? nullptr : PointeeOf(root);
}

// Whether an access has no typed path, or one with a constant index past an array's end.
bool GoesByBytes(const MemoryOperand& memory) {
  const TypedPath path = PathOf(*memory.pointer, memory.type);
  llvm::Type* type = path.type;
  if (type == nullptr) return true;
  for (llvm::Value* index : path.indices) {
    if (llvm::isa<llvm::ConstantInt>(index) && !ConstantIndex(index, type)) return true;
    type = llvm::GetElementPtrInst::getTypeAtIndex(type, index);
  }
  return false;
}

bool NeedsPaths(Instruction& access) {
  if (const std::optional<MemoryOperand> memory = MemoryOperandOf(access)) {
    return PlainType(RootOf(memory->pointer->get())) != nullptr && GoesByBytes(*memory);
  }
  const auto is_known = [](llvm::Value* it) {
    return !it->getType()->isPointerTy() || PlainType(RootOf(it)) != nullptr;
  };
  auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access);
  return fill != nullptr && llvm::all_of(fill->args(), is_known);
}

// In bytes, of the scalars in a type that are not words. 0 if all are.
uint64_t WidestOtherScalar(llvm::Type* type, const llvm::DataLayout& layout) {
  if (type->subtypes().empty()) {
    return type->isIntegerTy(8 * kWordSize) ? 0 : layout.getTypeStoreSize(type).getFixedValue();
  }
  uint64_t widest = 0;
  for (llvm::Type* part : type->subtypes())
    widest = std::max(widest, WidestOtherScalar(part, layout));
  return widest;
}

// Whether it may write a part of a scalar of `size` bytes, or treat one as an atomic word.
bool Tears(Instruction& access, const llvm::GlobalVariable& variable, uint64_t size) {
  const auto splits = [&](uint64_t length, llvm::MaybeAlign align) {
    return length % size != 0 || align.valueOrOne() < std::min(size, kWordSize);
  };
  if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    const std::optional<llvm::APInt> length = fill->getLengthInBytes();
    return RootOf(fill->getRawDest()) == &variable &&
           splits(length ? length->getLimitedValue() : 1, fill->getDestAlign());
  }
  const MemoryOperand memory = *MemoryOperandOf(access);
  if (!GoesByBytes(memory)) return false;
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  return access.isAtomic() ||
         (store != nullptr &&
          splits(access.getDataLayout().getTypeStoreSize(memory.type->getScalarType()),
                 store->getAlign()));
}

// Whether it could be done on an array of words.
bool CanUseWords(Instruction* user) {
  const std::optional<MemoryOperand> memory = MemoryOperandOf(*user);
  if (!memory) return llvm::isa<llvm::MemIntrinsic>(user);
  return !user->isAtomic() || memory->type->isIntegerTy(8 * kWordSize);
}

bool ViewAsWords(llvm::Module& module) {
  llvm::MapVector<llvm::GlobalVariable*, std::vector<Instruction*>> users;
  for (llvm::Function& function : module) {
    for (Instruction& user : InstructionsOf(function)) {
      if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user)) continue;
      for (llvm::Value* operand : user.operand_values()) {
        auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(RootOf(operand));
        if (variable != nullptr && variable->getAddressSpace() == kGroupSharedSpace &&
            variable->hasInitializer() && PlainType(variable) != nullptr) {
          users[variable].push_back(&user);
        }
      }
    }
  }
  const llvm::DataLayout& layout = module.getDataLayout();
  bool changed = false;
  for (const auto& [variable, accesses] : users) {
    const uint64_t size = WidestOtherScalar(variable->getValueType(), layout);
    const auto tears = [&](Instruction* access) { return Tears(*access, *variable, size); };
    if (size == 0 || !llvm::all_of(accesses, CanUseWords) || llvm::none_of(accesses, tears))
      continue;
    llvm::Type* words = llvm::ArrayType::get(
        llvm::Type::getInt32Ty(module.getContext()),
        llvm::divideCeil(layout.getTypeAllocSize(variable->getValueType()), kWordSize));
    variable->replaceInitializer(llvm::PoisonValue::get(words));
    changed = true;
  }
  return changed;
}

}  // namespace

Outcome LegalizeMemberChoices(Unit& unit) {
  bool changed = ViewAsWords(*unit.ir);
  for (llvm::Function& function : *unit.ir) {
    std::vector<Instruction*> accesses;
    for (Instruction& access : InstructionsOf(function)) {
      if (NeedsPaths(access)) accesses.push_back(&access);
    }
    for (Instruction* access : accesses) {
      if (!RetypeAccess(*access, PlainType, Choosing::kByBranches)) {
        return unit.Error(*access, WhyUntyped(*access));
      }
    }
    if (accesses.empty()) continue;
    RemoveUnusedValues(function);
    changed = true;
  }
  return ChangedIf(changed);
}

}  // namespace weft::legalize_resources
