#include "pipeline/transform/byte_address.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/analysis/ranges.h"
#include "pipeline/ir/access_paths.h"

namespace weft {
namespace {

namespace match = llvm::PatternMatch;
using Term = ByteOffset::Term;

// Clang widens indices to 64 bits, which the device need not have.
llvm::Value* Unwidened(llvm::Value* index) {
  llvm::Value* narrow = nullptr;
  const bool is_widened = match::match(index, match::m_ZExtOrSExt(match::m_Value(narrow)));
  return is_widened && narrow->getType()->isIntegerTy(32) ? narrow : index;
}

// A constant that is added after scaling chooses a member. One that is added to the innermost
// index stays there, since `a[i - 1]` lies in `a` and not in the member before it.
void Unscale(Term& term, int64_t& constant) {
  Term rest = term;
  int64_t added = 0;
  while (rest.index->getType()->getScalarSizeInBits() >= 32 && llvm::isInt<31>(rest.scale)) {
    llvm::Value* const index = Unwidened(rest.index);
    const llvm::APInt* number = nullptr;
    const auto inner = match::m_Value(rest.index);
    if (match::match(index, match::m_AddLike(inner, match::m_APInt(number))) &&
        number->isSignedIntN(31)) {
      added += rest.scale * number->getSExtValue();
      continue;
    }
    const auto* product = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(index);
    if (product == nullptr || product->getNoWrapKind() == 0) return;
    if (match::match(index, match::m_Shl(inner, match::m_APInt(number))) && number->ult(31)) {
      rest.scale *= int64_t{1} << number->getZExtValue();
    } else if (match::match(index, match::m_Mul(inner, match::m_APInt(number))) &&
               number->isSignedIntN(31)) {
      rest.scale *= number->getSExtValue();
    } else {
      return;
    }
    rest.promised = {rest.promised.least - added, rest.promised.most - added};
    term = rest;
    constant += std::exchange(added, 0);
  }
}

// What an index from `least` to `most` adds.
Bounds Scaled(int64_t least, int64_t most, int64_t scale) {
  const auto times_scale = [&](int64_t count) {
    int64_t bytes = 0;
    if (llvm::MulOverflow(count, scale, bytes))
      bytes = (count < 0) == (scale < 0) ? INT64_MAX : INT64_MIN;
    return std::clamp(bytes, -Bounds::kFar, Bounds::kFar);
  };
  if (scale < 0) std::swap(least, most);
  return {times_scale(least), times_scale(most)};
}

Bounds BoundsOf(const Term& term, const llvm::DataLayout& layout) {
  const llvm::ConstantRange range = RangeOf(term.index, layout);
  if (range.isEmptySet() || range.getBitWidth() > 64) return term.promised;
  const Bounds known =
      Scaled(range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue(), term.scale);
  return {std::max(known.least, term.promised.least), std::min(known.most, term.promised.most)};
}

// Moves the terms that are no multiples of `unit` to an offset of their own, with the constant's
// remainder.
ByteOffset TakeFiner(ByteOffset& offset, int64_t unit) {
  const auto is_finer = [&](const Term& term) { return term.scale % unit != 0; };
  ByteOffset finer = {.constant = llvm::mod(offset.constant, unit)};
  llvm::append_range(finer.terms, llvm::make_filter_range(offset.terms, is_finer));
  offset.constant -= finer.constant;
  llvm::erase_if(offset.terms, is_finer);
  return finer;
}

// The number of `unit`s in an offset that is a multiple of it, though its parts need not be.
llvm::Value* DivideExactly(llvm::IRBuilderBase& builder, const ByteOffset& offset, int64_t unit) {
  int64_t grain = std::gcd(unit, offset.constant);
  for (const Term& term : offset.terms) grain = std::gcd(grain, term.scale);
  llvm::Value* grains = CountUnits(builder, offset, grain);
  const auto per_unit = static_cast<uint32_t>(unit / grain);
  if (per_unit == 1) return grains;
  return llvm::isPowerOf2_32(per_unit) ? builder.CreateAShr(grains, llvm::Log2_32(per_unit))
                                       : builder.CreateSDiv(grains, builder.getInt32(per_unit));
}

// Makes an index of each count of something smaller that only ever moves by whole elements.
void CountElements(llvm::IRBuilderBase& builder, ByteOffset& offset, int64_t stride) {
  for (Term& term : offset.terms) {
    if (term.scale % stride == 0) continue;
    const Congruence known = CongruenceOf(ByteOffset{0, {term}});
    if (known.modulus % stride != 0) continue;
    const Bounds bounds = BoundsOf(term, builder.GetInsertBlock()->getDataLayout());
    term = {DivideExactly(builder, {-known.remainder, {term}}, stride),
            stride,
            {bounds.least - known.remainder, bounds.most - known.remainder}};
    offset.constant += known.remainder;
  }
}

}  // namespace

bool AddStep(const llvm::GEPOperator& step, const llvm::DataLayout& layout, ByteOffset& offset) {
  const unsigned width = layout.getIndexTypeSizeInBits(step.getType());
  if (width > 64 || !step.getType()->isPointerTy() || step.getSourceElementType()->isScalableTy()) {
    return false;
  }
  // The end of an array is an address too, but only a step back from it leads to anything.
  const bool may_end =
      offset.constant < 0 ||
      llvm::any_of(offset.terms, [](const Term& later) { return later.promised.least < 0; });
  uint64_t constant = 0;
  uint64_t count = 0;  // of the parts of what an index selects from
  for (auto it = llvm::gep_type_begin(step); it != llvm::gep_type_end(step); ++it) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(it.getOperand());
    if (llvm::StructType* record = it.getStructTypeOrNull()) {
      constant += layout.getStructLayout(record)->getElementOffset(number->getZExtValue());
    } else if (const uint64_t stride = it.getSequentialElementStride(layout); number != nullptr) {
      constant += stride * number->getValue().sextOrTrunc(64).getZExtValue();
    } else if (stride != 0) {
      Term term = {it.getOperand(), static_cast<int64_t>(stride)};
      // An array of one element or none is how C leaves a length open.
      if (count > 1)
        term.promised =
            Scaled(0, std::min<uint64_t>(may_end ? count : count - 1, INT64_MAX), term.scale);
      if (step.hasNoUnsignedWrap()) term.promised.least = 0;
      offset.terms.push_back(term);
    }
    count = PartCount(it.getIndexedType());
  }
  offset = offset.Plus(llvm::SignExtend64(constant, width));
  return true;
}

ByteAddress ByteAddressOf(llvm::Value* pointer, const llvm::DataLayout& layout) {
  ByteOffset offset;
  for (;; pointer = llvm::cast<llvm::User>(pointer)->getOperand(0)) {
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
    if (step != nullptr ? !AddStep(*step, layout, offset)
                        : !llvm::isa<llvm::AddrSpaceCastOperator>(pointer)) {
      return {pointer, std::move(offset)};
    }
  }
}

void Unscale(ByteOffset& offset) {
  for (Term& term : offset.terms) Unscale(term, offset.constant);
}

Bounds BoundsOf(const ByteOffset& offset, const llvm::DataLayout& layout) {
  const int64_t constant = std::clamp(offset.constant, -Bounds::kFar, Bounds::kFar);
  Bounds sum = {constant, constant};
  for (const Term& term : offset.terms) {
    const Bounds added = BoundsOf(term, layout);
    sum = {sum.least + added.least, sum.most + added.most};
  }
  return sum;
}

Congruence CongruenceOf(const ByteOffset& offset) {
  Congruence sum = {0, offset.constant};
  for (const Term& term : offset.terms) {
    const Congruence known = llvm::isInt<31>(term.scale) ? CongruenceOf(term.index) : Congruence();
    sum = {std::gcd(sum.modulus, known.modulus * term.scale),
           sum.remainder + known.remainder * term.scale};
  }
  return sum;
}

ByteOffset AssumeAligned(llvm::IRBuilderBase& builder, ByteOffset offset, llvm::Align align) {
  const auto unit = static_cast<int64_t>(align.value());
  if (CongruenceOf(offset).modulus % unit == 0) return offset;
  const ByteOffset finer = TakeFiner(offset, unit);
  offset.terms.push_back({DivideExactly(builder, finer, unit), unit,
                          BoundsOf(finer, builder.GetInsertBlock()->getDataLayout())});
  return offset;
}

llvm::Value* CountUnits(llvm::IRBuilderBase& builder, const ByteOffset& offset, int64_t unit) {
  const auto units = [&](int64_t bytes) {
    assert(bytes % unit == 0);
    return builder.getInt32(static_cast<uint32_t>(bytes / unit));
  };
  llvm::Value* sum = offset.constant != 0 || offset.IsZero() ? units(offset.constant) : nullptr;
  for (const Term& term : offset.terms) {
    llvm::Value* count = builder.CreateSExtOrTrunc(Unwidened(term.index), builder.getInt32Ty());
    if (term.scale != unit) count = builder.CreateMul(count, units(term.scale));
    sum = sum != nullptr ? builder.CreateAdd(count, sum) : count;
  }
  return sum;
}

llvm::Value* TakeIndex(llvm::IRBuilderBase& builder, ByteOffset& offset, int64_t stride) {
  assert(stride > 0);
  ByteOffset elements = offset;
  offset = TakeFiner(elements, stride);
  return CountUnits(builder, elements, stride);
}

llvm::Value* TakeElement(llvm::IRBuilderBase& builder, ByteOffset& offset, int64_t stride) {
  CountElements(builder, offset, stride);
  ByteOffset elements = offset;
  ByteOffset finer = TakeFiner(elements, stride);
  const Bounds bounds = BoundsOf(finer, builder.GetInsertBlock()->getDataLayout());
  if (bounds.least >= 0 && bounds.most < stride) return TakeIndex(builder, offset, stride);
  // Only the whole offset is sure not to be negative.
  if (bounds.least < 0) {
    finer = offset;
    elements = {};
  }
  // Keep what is known of the low bits, so that scalars are still met at their start.
  const Congruence known = CongruenceOf(finer);
  const int64_t grain = std::gcd(stride, known.modulus);
  offset = {.constant = llvm::mod(known.remainder, grain)};
  llvm::Value* index = DivideExactly(builder, finer.Plus(-offset.constant), grain);
  if (grain != stride) {
    llvm::Value* per_element = builder.getInt32(static_cast<uint32_t>(stride / grain));
    offset.terms = {{builder.CreateURem(index, per_element), grain, {0, stride - grain}}};
    index = builder.CreateUDiv(index, per_element);
  }
  elements.terms.push_back({index, stride});
  return CountUnits(builder, elements, stride);
}

llvm::Type* LeadingTypeOfSize(llvm::Type* type, uint64_t size, const llvm::DataLayout& layout) {
  for (; type != nullptr && type->isSized();
       type = PartCount(type) > 0 ? PartType(type, 0) : nullptr) {
    if (layout.getTypeAllocSize(type) == size) return type;
  }
  return nullptr;
}

bool IsDense(llvm::Type* type, const llvm::DataLayout& layout) {
  if (type->isArrayTy()) return IsDense(type->getArrayElementType(), layout);
  if (!type->isStructTy())
    return layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type);
  return !layout.getStructLayout(llvm::cast<llvm::StructType>(type))->hasPadding() &&
         llvm::all_of(type->subtypes(),
                      [&](llvm::Type* member) { return IsDense(member, layout); });
}

bool MayTransferAs(llvm::Type* type, llvm::MemIntrinsic& transfer) {
  const auto is_typed = [&](llvm::Value* operand) {
    return operand->getType()->isPointerTy() && PathOf(operand, type).type != nullptr;
  };
  return IsDense(type, transfer.getDataLayout()) || llvm::any_of(transfer.args(), is_typed);
}

}  // namespace weft
