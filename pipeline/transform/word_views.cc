#include "pipeline/transform/word_views.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/byte_address.h"

namespace weft {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kWordSize = 4;
// The most members that an access is left to choose among.
constexpr uint64_t kMaxMembers = 32;
// The most offsets of one access that are searched for padding.
constexpr int64_t kMaxOffsets = 256;
// Clang's, for `static` variables.
constexpr unsigned kPrivateSpace = 10;

bool IsOfGroup(const Value& variable) {
  return variable.getType()->getPointerAddressSpace() == kGroupSharedSpace;
}

// False if it has more than numbers.
bool WriteBits(llvm::Constant& value, uint64_t bit, const llvm::DataLayout& layout,
               llvm::APInt& bits) {
  llvm::Type* type = value.getType();
  if (llvm::isa<llvm::UndefValue>(value) || value.isNullValue()) return true;
  if (PartCount(type) != 0 && !llvm::isa<llvm::ConstantExpr>(value)) {
    return llvm::all_of(llvm::seq(PartCount(type)), [&](unsigned i) {
      const uint64_t within = type->isVectorTy() ? uint64_t{i} * type->getScalarSizeInBits()
                                                 : 8 * OffsetOfPart(type, i, layout);
      return WriteBits(*value.getAggregateElement(i), bit + within, layout, bits);
    });
  }
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
    bits.insertBits(integer->getValue(), bit);
  } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
    bits.insertBits(real->getValue().bitcastToAPInt(), bit);
  } else {
    return false;
  }
  return true;
}

// Null if it has more than numbers.
llvm::Constant* AsWords(llvm::Constant& value, llvm::ArrayType* words,
                        const llvm::DataLayout& layout) {
  if (value.isNullValue()) return llvm::Constant::getNullValue(words);
  if (llvm::isa<llvm::UndefValue>(value)) return llvm::PoisonValue::get(words);
  llvm::APInt bits(layout.getTypeAllocSizeInBits(words), 0);
  if (!WriteBits(value, 0, layout, bits)) return nullptr;
  const unsigned width = words->getElementType()->getIntegerBitWidth();
  std::vector<llvm::Constant*> elements;
  for (unsigned at = 0; at < bits.getBitWidth(); at += width) {
    elements.push_back(llvm::ConstantInt::get(value.getContext(), bits.extractBits(width, at)));
  }
  return llvm::ConstantArray::get(words, elements);
}

// What matters of a variable's type.
struct Makeup {
  bool is_numbers = true;
  bool is_dense = true;
  bool packs_bits = false;  // it has a vector of booleans, which are bits for LLVM
  uint64_t members = 1;     // an array's elements count as one
  uint64_t widest = 0;      // in bytes, of the scalars that are not words
};

class Viewer {
 public:
  explicit Viewer(llvm::Module& module) : layout_(module.getDataLayout()) {
    for (llvm::Function& function : module) {
      for (Instruction& user : InstructionsOf(function)) {
        if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user) ||
            user.isLifetimeStartOrEnd()) {
          continue;
        }
        for (llvm::Use& use : user.operands()) {
          if (use->getType()->isPointerTy() && MayChange(*RootOf(use.get()))) {
            uses_[RootOf(use.get())].push_back(&use);
          }
        }
      }
    }
  }

  WordViews Run() {
    llvm::SetVector<Value*> punned;
    llvm::SetVector<Value*> undecided;
    llvm::SetVector<Value*> awkward;
    for (const auto& [variable, uses] : uses_) {
      const Makeup makeup = MakeupOf(PointeeOf(variable));
      for (llvm::Use* use : uses) {
        auto& user = *llvm::cast<Instruction>(use->getUser());
        const std::optional<MemoryOperand> memory = MemoryOperandOf(user);
        const bool is_access =
            memory ? memory->pointer == use : llvm::isa<llvm::MemIntrinsic>(user);
        if (!is_access || IsCopyWithUnknown(user)) undecided.insert(variable);
        if (!is_access || (memory && !GoesByBytes(*memory))) continue;
        const ByteOffset offset = ByteAddressOf(use->get(), layout_).offset;
        if (memory && !makeup.is_dense && MayReachPadding(*variable, offset, memory->type)) {
          punned.insert(variable);
        }
        if (makeup.packs_bits || (makeup.members > kMaxMembers && !offset.terms.empty()) ||
            (IsOfGroup(*variable) && makeup.widest != 0 && Tears(*use, makeup.widest))) {
          awkward.insert(variable);
        }
      }
    }
    AddCopies(punned);
    AddCopies(undecided);
    WordViews views;
    views.undecided.insert_range(undecided);
    for (Value* variable : punned) {
      if (!MakeupOf(PointeeOf(variable)).is_dense) awkward.insert(variable);
    }
    for (Value* variable : awkward) {
      views.changed |= llvm::all_of(uses_[variable], CanUseWords) && KeepInWords(*variable);
    }
    return views;
  }

 private:
  bool MayChange(Value& root) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&root);
    const bool is_own =
        global != nullptr
            ? global->hasInitializer() && llvm::is_contained({0U, kGroupSharedSpace, kPrivateSpace},
                                                             global->getAddressSpace())
            : llvm::isa<llvm::AllocaInst>(root);
    return is_own && PlainTypeOf(&root) != nullptr && MakeupOf(PointeeOf(&root)).is_numbers;
  }

  Makeup MakeupOf(llvm::Type* type) {
    if (const auto known = makeups_.find(type); known != makeups_.end()) return known->second;
    Makeup makeup = {.is_numbers = type->isSized() && !type->isScalableTy()};
    if (!makeup.is_numbers) return makeup;
    const uint64_t size = layout_.getTypeStoreSize(type);
    makeup.is_dense = size == layout_.getTypeAllocSize(type);
    if (!type->isAggregateType() && !type->isVectorTy()) {
      makeup.is_numbers = type->isIntegerTy() || type->isFloatingPointTy();
      makeup.widest = type->isIntegerTy(8 * kWordSize) ? 0 : size;
      return makeups_[type] = makeup;
    }
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      makeup.is_dense = !layout_.getStructLayout(record)->hasPadding();
    }
    makeup.packs_bits =
        type->isVectorTy() && type->isIntOrIntVectorTy(1) && PartCount(type) % (8 * kWordSize) == 0;
    makeup.members = 0;
    for (llvm::Type* part : type->subtypes()) {
      const Makeup inner = MakeupOf(part);
      makeup = {makeup.is_numbers && inner.is_numbers, makeup.is_dense && inner.is_dense,
                makeup.packs_bits || inner.packs_bits,
                std::min(makeup.members + inner.members, kMaxMembers + 1),
                std::max(makeup.widest, inner.widest)};
    }
    return makeups_[type] = makeup;
  }

  bool IsPadding(llvm::Type* type, uint64_t byte) {
    while (byte < layout_.getTypeStoreSize(type) && type->isAggregateType()) {
      auto* record = llvm::dyn_cast<llvm::StructType>(type);
      const unsigned part = record != nullptr
                                ? layout_.getStructLayout(record)->getElementContainingOffset(byte)
                                : byte / layout_.getTypeAllocSize(PartType(type, 0));
      byte -= OffsetOfPart(type, part, layout_);
      type = PartType(type, part);
    }
    return byte >= layout_.getTypeStoreSize(type);
  }

  bool MayReachPadding(Value& variable, const ByteOffset& offset, llvm::Type* accessed) {
    llvm::Type* type = PointeeOf(&variable);
    if (!accessed->isSized() || accessed->isScalableTy()) return false;
    const auto size = static_cast<int64_t>(layout_.getTypeStoreSize(accessed));
    const Bounds bounds = BoundsOf(offset, layout_);
    const Congruence known = CongruenceOf(offset);
    const int64_t step = known.modulus != 0 ? known.modulus : Bounds::kFar;
    int64_t at = std::max<int64_t>(bounds.least, 0);
    at += llvm::mod(known.remainder - at, step);
    int64_t last = std::min<int64_t>(bounds.most, layout_.getTypeAllocSize(type) - size);
    // An array repeats itself.
    if (type->isArrayTy()) {
      const int64_t stride = layout_.getTypeAllocSize(type->getArrayElementType());
      last = std::min(last, at + std::min(stride / std::gcd(stride, step) - 1, kMaxOffsets) * step);
    }
    if ((last - at) / step >= kMaxOffsets || size > kMaxOffsets) return true;
    for (; at <= last; at += step) {
      const auto is_lost = [&](int64_t i) {
        return !IsPadding(accessed, i) && IsPadding(type, at + i);
      };
      if (llvm::any_of(llvm::seq(size), is_lost)) return true;
    }
    return false;
  }

  // Whether it may write a part of a scalar of `size` bytes, or treat one as an atomic word.
  bool Tears(llvm::Use& use, uint64_t size) const {
    const auto splits = [&](uint64_t length, llvm::MaybeAlign align) {
      return length % size != 0 || align.valueOrOne() < std::min(size, kWordSize);
    };
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(use.getUser())) {
      const std::optional<llvm::APInt> length = fill->getLengthInBytes();
      const bool is_whole =
          length &&
          LeadingTypeOfSize(PointeeOf(use), length->getLimitedValue(), layout_) != nullptr &&
          PathOf(use, PointeeOf(use)).type != nullptr;
      return &use == &fill->getRawDestUse() && !is_whole &&
             splits(length ? length->getLimitedValue() : 1, fill->getDestAlign());
    }
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
    return llvm::cast<Instruction>(use.getUser())->isAtomic() ||
           (store != nullptr &&
            splits(layout_.getTypeStoreSize(store->getValueOperand()->getType()->getScalarType()),
                   store->getAlign()));
  }

  static bool CanUseWords(llvm::Use* use) {
    auto& user = *llvm::cast<Instruction>(use->getUser());
    return !user.isAtomic() || MemoryOperandOf(user)->type->isIntegerTy(8 * kWordSize);
  }

  static bool IsCopyWithUnknown(Instruction& user) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&user);
    const auto is_unknown = llvm::IsaPred<llvm::Argument, llvm::LoadInst>;
    return copy != nullptr &&
           (is_unknown(RootOf(copy->getRawDest())) || is_unknown(RootOf(copy->getRawSource())));
  }

  void AddCopies(llvm::SetVector<Value*>& variables) {
    for (size_t i = 0; i < variables.size(); ++i) {
      for (llvm::Use* use : uses_[variables[i]]) {
        auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(use->getUser());
        if (copy == nullptr) continue;
        for (Value* root : {RootOf(copy->getRawDest()), RootOf(copy->getRawSource())}) {
          if (uses_.contains(root)) variables.insert(root);
        }
      }
    }
  }

  const llvm::DataLayout& layout_;
  llvm::MapVector<Value*, std::vector<llvm::Use*>> uses_;  // other than by steps
  llvm::DenseMap<llvm::Type*, Makeup> makeups_;
};

}  // namespace

llvm::Type* PlainTypeOf(llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global != nullptr && Declaration::Of(*global)) return nullptr;
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(root);
  return local != nullptr && local->isArrayAllocation() ? nullptr : PointeeOf(root);
}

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

uint64_t OffsetOfPart(llvm::Type* whole, unsigned part, const llvm::DataLayout& layout) {
  auto* record = llvm::dyn_cast<llvm::StructType>(whole);
  return record != nullptr ? layout.getStructLayout(record)->getElementOffset(part)
                           : part * layout.getTypeAllocSize(PartType(whole, part));
}

// Members are written into a part of a word, which must not leave the word undefined. So a thread's
// own words start as zeros.
bool KeepInWords(Value& variable) {
  auto* local = llvm::dyn_cast<llvm::AllocaInst>(&variable);
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&variable);
  const llvm::DataLayout& layout = local ? local->getDataLayout() : global->getDataLayout();
  llvm::Type* type = PointeeOf(&variable);
  const uint64_t size = layout.getTypeAllocSize(type);
  const uint64_t word = IsOfGroup(variable) ? kWordSize : std::gcd(size, kWordSize);
  auto* words = llvm::ArrayType::get(llvm::IntegerType::get(type->getContext(), 8 * word),
                                     llvm::divideCeil(size, word));
  if (global != nullptr) {
    llvm::Constant* value = AsWords(*global->getInitializer(), words, layout);
    if (value == nullptr) return false;
    if (llvm::isa<llvm::UndefValue>(value) && !IsOfGroup(variable))
      value = llvm::Constant::getNullValue(words);
    global->setAlignment(std::max(global->getPointerAlignment(layout), llvm::Align(word)));
    global->replaceInitializer(value);
    return true;
  }
  local->setAllocatedType(words->getNumElements() == 1 ? words->getElementType() : words);
  if (type->isAggregateType() && !local->isArrayAllocation()) {
    llvm::IRBuilder<>(local->getParent(), std::next(local->getIterator()))
        .CreateAlignedStore(llvm::Constant::getNullValue(local->getAllocatedType()), local,
                            local->getAlign());
  }
  return true;
}

WordViews ViewAsWords(llvm::Module& module) { return Viewer(module).Run(); }

}  // namespace weft
