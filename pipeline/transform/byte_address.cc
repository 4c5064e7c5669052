#include "pipeline/transform/byte_address.h"

#include <cassert>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/MathExtras.h"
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
    if (match::match(index, match::m_Shl(inner, match::m_APInt(number))) && number->ult(31)) {
      rest.scale *= int64_t{1} << number->getZExtValue();
    } else if (match::match(index, match::m_Mul(inner, match::m_APInt(number))) &&
               number->isSignedIntN(31)) {
      rest.scale *= number->getSExtValue();
    } else {
      return;
    }
    term = rest;
    constant += std::exchange(added, 0);
  }
}

}  // namespace

bool AddStep(const llvm::GEPOperator& step, const llvm::DataLayout& layout, ByteOffset& offset) {
  const unsigned width = layout.getIndexTypeSizeInBits(step.getType());
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scales;
  llvm::APInt constant(width, 0);
  if (width > 64 || !step.getType()->isPointerTy() ||
      !step.collectOffset(layout, width, scales, constant)) {
    return false;
  }
  offset = offset.Plus(constant.getSExtValue());
  for (const auto& [index, scale] : scales) offset.terms.push_back({index, scale.getSExtValue()});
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
  const auto is_whole = [&](const Term& term) { return term.scale % stride == 0; };
  ByteOffset whole = {.constant = llvm::divideFloorSigned(offset.constant, stride) * stride};
  llvm::append_range(whole.terms, llvm::make_filter_range(offset.terms, is_whole));
  offset.constant -= whole.constant;
  llvm::erase_if(offset.terms, is_whole);
  return CountUnits(builder, whole, stride);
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

}  // namespace weft
