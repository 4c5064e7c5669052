// The targets spell some integer intrinsics with instructions that take only 8, 16, 32 or 64 bits.
// At any other width they become plain arithmetic, which `legalize-integers` takes from there.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "passes/lower_generic_ir/lowerings.h"

namespace weft::lower_generic_ir {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::APInt;
using llvm::ConstantInt;
using llvm::Value;

constexpr unsigned kWord = 32;

unsigned Width(const Value* value) { return value->getType()->getScalarSizeInBits(); }

Value* Resize(Builder& builder, Value* value, unsigned width, bool is_signed = false) {
  return builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(width), is_signed);
}

// The bits from `first` on, as many as a word has.
Value* WordAt(Builder& builder, Value* value, unsigned first) {
  return Resize(builder, first != 0 ? builder.CreateLShr(value, first) : value, kWord);
}

Value* CountOnes(Builder& builder, Value* value) {
  Value* sum = nullptr;
  for (unsigned first = 0; first < Width(value); first += kWord) {
    Value* count = builder.CreateUnaryIntrinsic(intrinsic::ctpop, WordAt(builder, value, first));
    sum = sum != nullptr ? builder.CreateAdd(sum, count) : count;
  }
  return Resize(builder, sum, Width(value));
}

// The highest word that is not zero decides.
Value* CountLeadingZeros(Builder& builder, Value* value) {
  llvm::Type* words = value->getType()->getWithNewBitWidth(kWord);
  Value* count = ConstantInt::get(words, Width(value));
  for (unsigned first = 0; first < Width(value); first += kWord) {
    Value* word = WordAt(builder, value, first);
    Value* above = ConstantInt::getSigned(words, int64_t{Width(value)} - first - kWord);
    Value* within = builder.CreateBinaryIntrinsic(intrinsic::ctlz, word, builder.getFalse());
    count =
        builder.CreateSelect(builder.CreateIsNull(word), count, builder.CreateAdd(within, above));
  }
  return Resize(builder, count, Width(value));
}

Value* CountTrailingZeros(Builder& builder, Value* value) {
  Value* below = builder.CreateAdd(value, ConstantInt::getAllOnesValue(value->getType()));
  return CountOnes(builder, builder.CreateAnd(below, builder.CreateNot(value)));
}

Value* ReverseBits(Builder& builder, Value* value) {
  const unsigned padded = llvm::alignTo(Width(value), kWord);
  Value* reversed = llvm::Constant::getNullValue(value->getType()->getWithNewBitWidth(padded));
  for (unsigned first = 0; first < padded; first += kWord) {
    Value* word =
        builder.CreateUnaryIntrinsic(intrinsic::bitreverse, WordAt(builder, value, first));
    reversed = builder.CreateOr(
        builder.CreateShl(Resize(builder, word, padded), padded - kWord - first), reversed);
  }
  return Resize(builder, builder.CreateLShr(reversed, padded - Width(value)), Width(value));
}

// The operands, in a width that holds the result of any sum, product or scaled quotient.
struct Doubled {
  Doubled(Builder& builder, llvm::IntrinsicInst& call, bool is_signed)
      : builder(builder),
        is_signed(is_signed),
        width(Width(call.getArgOperand(0))),
        left(Resize(builder, call.getArgOperand(0), 2 * width, is_signed)),
        right(Resize(builder, call.getArgOperand(1), 2 * width, is_signed)) {}

  Value* Wrapped(Value* exact) const { return Resize(builder, exact, width); }

  Value* Overflows(Value* exact) const {
    return builder.CreateICmpNE(exact, Resize(builder, Wrapped(exact), 2 * width, is_signed));
  }

  Value* Saturated(Value* exact, bool may_be_negative) const {
    const APInt most = is_signed ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width);
    llvm::Type* type = exact->getType()->getWithNewBitWidth(width);
    Value* limit = ConstantInt::get(type, most);
    if (may_be_negative) {
      limit =
          builder.CreateSelect(builder.CreateIsNeg(exact), ConstantInt::get(type, ~most), limit);
    }
    return builder.CreateSelect(Overflows(exact), limit, Wrapped(exact));
  }

  Builder& builder;
  bool is_signed;
  unsigned width;
  Value* left;
  Value* right;
};

Value* MultiplyWithOverflow(Builder& builder, llvm::WithOverflowInst& call) {
  const Doubled doubled(builder, call, call.isSigned());
  Value* product = builder.CreateMul(doubled.left, doubled.right);
  Value* pair = llvm::PoisonValue::get(call.getType());
  pair = builder.CreateInsertValue(pair, doubled.Wrapped(product), 0);
  return builder.CreateInsertValue(pair, doubled.Overflows(product), 1);
}

Value* AddSaturating(Builder& builder, llvm::SaturatingInst& call) {
  const Doubled doubled(builder, call, call.isSigned());
  return doubled.Saturated(builder.CreateBinOp(call.getBinaryOp(), doubled.left, doubled.right),
                           call.isSigned() || call.getBinaryOp() == llvm::Instruction::Sub);
}

struct FixedPoint {
  intrinsic::ID id;
  bool is_signed;
  bool saturates;
};

constexpr FixedPoint kFixedProducts[] = {{intrinsic::smul_fix, true, false},
                                         {intrinsic::smul_fix_sat, true, true},
                                         {intrinsic::umul_fix, false, false},
                                         {intrinsic::umul_fix_sat, false, true}};

Value* MultiplyFixed(Builder& builder, llvm::IntrinsicInst& call, const FixedPoint& row) {
  const Doubled doubled(builder, call, row.is_signed);
  const uint64_t scale = llvm::cast<ConstantInt>(call.getArgOperand(2))->getZExtValue();
  Value* product = builder.CreateMul(doubled.left, doubled.right);
  product = row.is_signed ? builder.CreateAShr(product, scale) : builder.CreateLShr(product, scale);
  return row.saturates ? doubled.Saturated(product, row.is_signed) : doubled.Wrapped(product);
}

Value* LowerAtOddWidth(Builder& builder, llvm::IntrinsicInst& call) {
  Value* x = call.getArgOperand(0);
  if (auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call)) {
    Value* y = extreme->getRHS();
    return builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), x, y), x, y);
  }
  if (auto* sum = llvm::dyn_cast<llvm::SaturatingInst>(&call)) return AddSaturating(builder, *sum);
  switch (call.getIntrinsicID()) {
    case intrinsic::abs:
      return builder.CreateSelect(builder.CreateIsNeg(x), builder.CreateNeg(x), x);
    case intrinsic::bitreverse:
      return ReverseBits(builder, x);
    case intrinsic::ctlz:
      return CountLeadingZeros(builder, x);
    case intrinsic::ctpop:
      return CountOnes(builder, x);
    case intrinsic::cttz:
      return CountTrailingZeros(builder, x);
    case intrinsic::smul_with_overflow:
    case intrinsic::umul_with_overflow:
      return MultiplyWithOverflow(builder, llvm::cast<llvm::WithOverflowInst>(call));
    default:
      return nullptr;
  }
}

}  // namespace

Value* LowerIntegers(Builder& builder, llvm::IntrinsicInst& call) {
  if (call.arg_empty() || !call.getArgOperand(0)->getType()->isIntOrIntVectorTy()) return nullptr;
  const auto* fixed = std::ranges::find(kFixedProducts, call.getIntrinsicID(), &FixedPoint::id);
  if (fixed != std::end(kFixedProducts)) return MultiplyFixed(builder, call, *fixed);
  const bool is_odd = !llvm::is_contained({8U, 16U, 32U, 64U}, Width(call.getArgOperand(0)));
  return is_odd ? LowerAtOddWidth(builder, call) : nullptr;
}

}  // namespace weft::lower_generic_ir
