#include "targets/portable.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "targets/expansion.h"

namespace weft {
namespace {

using llvm::APInt;
using llvm::CmpInst;
using llvm::ConstantInt;
using llvm::Instruction;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

unsigned Width(const Value* value) { return value->getType()->getScalarSizeInBits(); }

Value* Identity(Expansion& e) { return e[0]; }

Value* Fold(Expansion& e, Value* sum, Value* vector,
            llvm::function_ref<Value*(Value*, Value*)> join) {
  for (unsigned i = 0; i < ComponentCount(vector->getType()); ++i) {
    Value* component = e.ir().CreateExtractElement(vector, i);
    sum = sum == nullptr ? component : join(sum, component);
  }
  return sum;
}

// The reductions of floats have a start value before the vector.
template <Instruction::BinaryOps kOpcode>
Value* Reduce(Expansion& e) {
  const auto operands = e.operands();
  return Fold(e, operands.size() == 2 ? operands[0] : nullptr, operands.back(),
              [&](Value* a, Value* b) { return e.ir().CreateBinOp(kOpcode, a, b); });
}

template <CmpInst::Predicate kPredicate>
Value* ReduceToExtreme(Expansion& e) {
  return Fold(e, nullptr, e[0], [&](Value* a, Value* b) {
    return e.ir().CreateSelect(e.ir().CreateCmp(kPredicate, a, b), a, b);
  });
}

Value* Bits(Expansion& e, Value* number) {
  return e.ir().CreateBitCast(number,
                              number->getType()->getWithNewType(e.ir().getIntNTy(Width(number))));
}

enum class Nan : uint8_t { kWins, kLoses };

// IEEE 754's minimum and maximum, to which -0 is less than +0. The instructions may give either.
template <bool kGreater, Nan kNan>
Value* Extreme(Expansion& e, Value* a, Value* b) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* value = ir.CreateSelect(kGreater ? ir.CreateFCmpOGT(a, b) : ir.CreateFCmpOLT(a, b), a, b);
  if (!e.call().hasNoSignedZeros()) {
    Value* first = Bits(e, a);
    Value* both = ir.CreateBinOp(kGreater ? Instruction::And : Instruction::Or, first, Bits(e, b));
    Value* tie = ir.CreateBitCast(both, a->getType());
    value = ir.CreateSelect(ir.CreateFCmpOEQ(a, b), tie, value);
  }
  if (e.call().hasNoNaNs()) return value;
  // So far, any NaN has given `b`.
  llvm::Type* truth = a->getType()->getWithNewType(ir.getInt1Ty());
  return ir.CreateSelect(e.Pure("OpIsNan", truth, kNan == Nan::kWins ? a : b), a, value);
}

template <bool kGreater, Nan kNan>
Value* ExtremeOfTwo(Expansion& e) {
  return Extreme<kGreater, kNan>(e, e[0], e[1]);
}

template <bool kGreater, Nan kNan>
Value* ExtremeOfAll(Expansion& e) {
  return Fold(e, nullptr, e[0],
              [&](Value* a, Value* b) { return Extreme<kGreater, kNan>(e, a, b); });
}

template <CmpInst::Predicate kLess>
Value* Compare(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* above = ir.CreateZExt(ir.CreateICmp(kLess, e[1], e[0]), e.result());
  return ir.CreateSelect(ir.CreateICmp(kLess, e[0], e[1]), ConstantInt::getSigned(e.result(), -1),
                         above);
}

Value* SwapBytes(Expansion& e) {
  const unsigned width = Width(e[0]);
  Value* swapped = nullptr;
  for (unsigned bit = 0; bit < width; bit += 8) {
    Value* byte = e.ir().CreateAnd(e.ir().CreateLShr(e[0], bit), 0xff);
    byte = e.ir().CreateShl(byte, width - 8 - bit);
    swapped = swapped == nullptr ? byte : e.ir().CreateOr(swapped, byte);
  }
  return swapped;
}

// The other word moves in two steps, since a shift by the whole width is undefined.
template <bool kLeft>
Value* FunnelShift(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* amount = llvm::isPowerOf2_32(Width(e[0]))
                      ? ir.CreateAnd(e[2], Width(e[0]) - 1)
                      : ir.CreateURem(e[2], ConstantInt::get(e.result(), Width(e[0])));
  Value* rest = ir.CreateSub(ConstantInt::get(e.result(), Width(e[0]) - 1), amount);
  Value* high = kLeft ? ir.CreateShl(e[0], amount) : ir.CreateShl(ir.CreateShl(e[0], 1), rest);
  Value* low = kLeft ? ir.CreateLShr(ir.CreateLShr(e[1], 1), rest) : ir.CreateLShr(e[1], amount);
  return ir.CreateOr(high, low);
}

struct Checked {
  Value* value;
  Value* overflows;
};

template <bool kSigned, bool kAdds>
Checked Check(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* value = kAdds ? ir.CreateAdd(e[0], e[1]) : ir.CreateSub(e[0], e[1]);
  if (!kSigned)
    return {value, kAdds ? ir.CreateICmpULT(value, e[0]) : ir.CreateICmpULT(e[0], e[1])};
  Value* moved = ir.CreateXor(value, e[0]);
  Value* could = kAdds ? ir.CreateXor(value, e[1]) : ir.CreateXor(e[0], e[1]);
  return {value, ir.CreateIsNeg(ir.CreateAnd(moved, could))};
}

Value* Pair(Expansion& e, Checked checked) {
  Value* pair = e.ir().CreateInsertValue(llvm::PoisonValue::get(e.result()), checked.value, 0);
  return e.ir().CreateInsertValue(pair, checked.overflows, 1);
}

template <bool kSigned, bool kAdds>
Value* WithOverflow(Expansion& e) {
  return Pair(e, Check<kSigned, kAdds>(e));
}

template <bool kSigned>
Value* MultiplyWithOverflow(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  llvm::Type* type = e[0]->getType();
  Value* words = e.Pure(kSigned ? "OpSMulExtended" : "OpUMulExtended",
                        llvm::StructType::get(type, type), e.operands());
  Value* low = ir.CreateExtractValue(words, 0);
  Value* extension = kSigned ? ir.CreateAShr(low, Width(low) - 1) : ConstantInt::get(type, 0);
  return Pair(e, {low, ir.CreateICmpNE(ir.CreateExtractValue(words, 1), extension)});
}

// The greatest number, or the least if `value` is negative.
Value* SignedLimit(Expansion& e, Value* value) {
  return e.ir().CreateXor(e.ir().CreateAShr(value, Width(value) - 1),
                          APInt::getSignedMaxValue(Width(value)));
}

template <bool kSigned, bool kAdds>
Value* Saturate(Expansion& e) {
  const auto [value, overflows] = Check<kSigned, kAdds>(e);
  Value* limit =
      kSigned ? SignedLimit(e, e[0]) : ConstantInt::getSigned(e.result(), kAdds ? -1 : 0);
  return e.ir().CreateSelect(overflows, limit, value);
}

template <bool kSigned>
Value* ShiftSaturating(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* value = ir.CreateShl(e[0], e[1]);
  Value* back = kSigned ? ir.CreateAShr(value, e[1]) : ir.CreateLShr(value, e[1]);
  Value* limit = kSigned ? SignedLimit(e, e[0]) : ConstantInt::getAllOnesValue(e.result());
  return ir.CreateSelect(ir.CreateICmpEQ(back, e[0]), value, limit);
}

template <bool kSigned>
Value* ConvertSaturating(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  const unsigned width = e.result()->getScalarSizeInBits();
  const APInt least = kSigned ? APInt::getSignedMinValue(width) : APInt::getZero(width);
  const auto bound = [&](const APInt& limit) {
    return llvm::ConstantFP::get(e[0]->getType(), limit.roundToDouble(kSigned));
  };
  Value* value = kSigned ? ir.CreateFPToSI(e[0], e.result()) : ir.CreateFPToUI(e[0], e.result());
  value = ir.CreateSelect(ir.CreateFCmpOLE(e[0], bound(least)), ConstantInt::get(e.result(), least),
                          value);
  value = ir.CreateSelect(ir.CreateFCmpOGE(e[0], bound(~least)),
                          ConstantInt::get(e.result(), ~least), value);
  Value* is_nan = e.Pure("OpIsNan", e.result()->getWithNewBitWidth(1), e[0]);
  return ir.CreateSelect(is_nan, ConstantInt::get(e.result(), 0), value);
}

Value* CopySign(Expansion& e) {
  const APInt sign = APInt::getSignMask(Width(e[0]));
  Value* magnitude = e.ir().CreateAnd(Bits(e, e[0]), ~sign);
  return e.ir().CreateBitCast(e.ir().CreateOr(magnitude, e.ir().CreateAnd(Bits(e, e[1]), sign)),
                              e.result());
}

// Each class is one range of bit patterns, or for NaNs one range of either sign.
Value* IsInClass(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  const llvm::fltSemantics& format = e[0]->getType()->getScalarType()->getFltSemantics();
  const APInt sign = APInt::getSignMask(Width(e[0]));
  const APInt zero = APInt::getZero(Width(e[0]));
  const APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt infinity = llvm::APFloat::getInf(format).bitcastToAPInt();
  const APInt quiet = llvm::APFloat::getQNaN(format).bitcastToAPInt();
  const struct {
    llvm::FPClassTest positive, negative;
    APInt first, end;
  } ranges[] = {
      {llvm::fcPosZero, llvm::fcNegZero, zero, zero + 1},
      {llvm::fcPosSubnormal, llvm::fcNegSubnormal, zero + 1, normal},
      {llvm::fcPosNormal, llvm::fcNegNormal, normal, infinity},
      {llvm::fcPosInf, llvm::fcNegInf, infinity, infinity + 1},
      {llvm::fcSNan, llvm::fcSNan, infinity + 1, quiet},
      {llvm::fcQNan, llvm::fcQNan, quiet, sign},
  };
  const uint64_t wanted = llvm::cast<ConstantInt>(e[1])->getZExtValue();
  Value* bits = Bits(e, e[0]);
  Value* found = ConstantInt::getFalse(e.result());
  for (const auto& range : ranges) {
    const bool positive = (wanted & range.positive) != 0;
    const bool negative = (wanted & range.negative) != 0;
    if (!positive && !negative) continue;
    Value* tested = positive && negative ? ir.CreateAnd(bits, ~sign) : bits;
    Value* distance = ir.CreateSub(
        tested, ConstantInt::get(bits->getType(), positive ? range.first : range.first | sign));
    found = ir.CreateOr(
        ir.CreateICmpULT(distance, ConstantInt::get(bits->getType(), range.end - range.first)),
        found);
  }
  return found;
}

// OpAll and OpAny take only vectors of bool.
Value* Vote(Expansion& e) {
  Value* zero = llvm::Constant::getNullValue(e[0]->getType());
  Value* truth = e[0];
  if (zero->getType()->isFPOrFPVectorTy()) {
    truth = e.ir().CreateFCmpUNE(truth, zero);
  } else if (zero->getType()->getScalarSizeInBits() > 1) {
    truth = e.ir().CreateICmpNE(truth, zero);
  }
  if (ComponentCount(truth->getType()) > 1) return e.Emit(truth);
  return truth->getType()->isVectorTy() ? e.ir().CreateExtractElement(truth, uint64_t{0}) : truth;
}

Value* IntegerDot(Expansion& e) {
  Value* products = e.ir().CreateMul(e[0], e[1]);
  if (!products->getType()->isVectorTy()) return products;
  Value* sum = e.ir().CreateExtractElement(products, uint64_t{0});
  for (unsigned i = 1; i < ComponentCount(products->getType()); ++i) {
    sum = e.ir().CreateAdd(sum, e.ir().CreateExtractElement(products, i));
  }
  return sum;
}

// LLVM's verifier has checked the types of an intrinsic.
constexpr TargetRow Row(Intrinsic::ID intrinsic, Expander expand) {
  return {{}, Expand(expand), intrinsic};
}

constexpr TargetRow kRows[] = {
    {IrOp::kIsinf, {"OpIsInf"}, Intrinsic::spv_isinf},
    {IrOp::kIsnan, {"OpIsNan"}, Intrinsic::spv_isnan},
    {IrOp::kAll, Adapt("OpAll", Vote), Intrinsic::spv_all},
    {IrOp::kAny, Adapt("OpAny", Vote), Intrinsic::spv_any},
    {IrOp::kFdot, {"OpDot"}, Intrinsic::spv_fdot},
    {IrOp::kSdot, Expand(IntegerDot), Intrinsic::spv_sdot},
    {IrOp::kUdot, Expand(IntegerDot), Intrinsic::spv_udot},

    Row(Intrinsic::canonicalize, Identity),
    Row(Intrinsic::arithmetic_fence, Identity),
    Row(Intrinsic::copysign, CopySign),
    Row(Intrinsic::is_fpclass, IsInClass),
    Row(Intrinsic::maximum, ExtremeOfTwo<true, Nan::kWins>),
    Row(Intrinsic::minimum, ExtremeOfTwo<false, Nan::kWins>),
    Row(Intrinsic::maximumnum, ExtremeOfTwo<true, Nan::kLoses>),
    Row(Intrinsic::minimumnum, ExtremeOfTwo<false, Nan::kLoses>),
    Row(Intrinsic::fptosi_sat, ConvertSaturating<true>),
    Row(Intrinsic::fptoui_sat, ConvertSaturating<false>),
    Row(Intrinsic::bswap, SwapBytes),
    Row(Intrinsic::fshl, FunnelShift<true>),
    Row(Intrinsic::fshr, FunnelShift<false>),
    Row(Intrinsic::scmp, Compare<CmpInst::ICMP_SLT>),
    Row(Intrinsic::ucmp, Compare<CmpInst::ICMP_ULT>),
    Row(Intrinsic::sadd_sat, Saturate<true, true>),
    Row(Intrinsic::ssub_sat, Saturate<true, false>),
    Row(Intrinsic::uadd_sat, Saturate<false, true>),
    Row(Intrinsic::usub_sat, Saturate<false, false>),
    Row(Intrinsic::sshl_sat, ShiftSaturating<true>),
    Row(Intrinsic::ushl_sat, ShiftSaturating<false>),
    Row(Intrinsic::sadd_with_overflow, WithOverflow<true, true>),
    Row(Intrinsic::ssub_with_overflow, WithOverflow<true, false>),
    Row(Intrinsic::uadd_with_overflow, WithOverflow<false, true>),
    Row(Intrinsic::usub_with_overflow, WithOverflow<false, false>),
    Row(Intrinsic::smul_with_overflow, MultiplyWithOverflow<true>),
    Row(Intrinsic::umul_with_overflow, MultiplyWithOverflow<false>),
    Row(Intrinsic::vector_reduce_add, Reduce<Instruction::Add>),
    Row(Intrinsic::vector_reduce_mul, Reduce<Instruction::Mul>),
    Row(Intrinsic::vector_reduce_and, Reduce<Instruction::And>),
    Row(Intrinsic::vector_reduce_or, Reduce<Instruction::Or>),
    Row(Intrinsic::vector_reduce_xor, Reduce<Instruction::Xor>),
    Row(Intrinsic::vector_reduce_fadd, Reduce<Instruction::FAdd>),
    Row(Intrinsic::vector_reduce_fmul, Reduce<Instruction::FMul>),
    Row(Intrinsic::vector_reduce_smax, ReduceToExtreme<CmpInst::ICMP_SGT>),
    Row(Intrinsic::vector_reduce_smin, ReduceToExtreme<CmpInst::ICMP_SLT>),
    Row(Intrinsic::vector_reduce_umax, ReduceToExtreme<CmpInst::ICMP_UGT>),
    Row(Intrinsic::vector_reduce_umin, ReduceToExtreme<CmpInst::ICMP_ULT>),
    Row(Intrinsic::vector_reduce_fmax, ExtremeOfAll<true, Nan::kLoses>),
    Row(Intrinsic::vector_reduce_fmin, ExtremeOfAll<false, Nan::kLoses>),
    Row(Intrinsic::vector_reduce_fmaximum, ExtremeOfAll<true, Nan::kWins>),
    Row(Intrinsic::vector_reduce_fminimum, ExtremeOfAll<false, Nan::kWins>),
};

}  // namespace

std::span<const TargetRow> PortableRows() { return kRows; }

Value* ExpandFirstOperand(Expansion& e) { return e.Emit(e[0]); }

}  // namespace weft
