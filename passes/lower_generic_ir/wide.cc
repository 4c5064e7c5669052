// What `legalize-integers` cannot do word by word with an integer of more than 64 bits is said here
// in terms of what it can.

#include "llvm/ADT/STLExtras.h"
#include "passes/lower_generic_ir/lowerings.h"

namespace weft::lower_generic_ir {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kWidest = 64;

bool IsWide(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() > kWidest;
}

// By how much a number of `bits` bits exceeds the widest integer.
Value* Excess(Builder& builder, Value* bits) {
  return builder.CreateBinaryIntrinsic(
      intrinsic::smax, builder.CreateSub(bits, builder.getInt32(kWidest)), builder.getInt32(0));
}

// The top 64 bits round as the whole does, if their last says whether any bit follows.
Value* ToFloat(Builder& builder, Value* number, llvm::Type* type) {
  Value* zeros = builder.CreateBinaryIntrinsic(intrinsic::ctlz, number, builder.getFalse());
  Value* excess =
      Excess(builder, builder.CreateSub(builder.getInt32(number->getType()->getIntegerBitWidth()),
                                        builder.CreateTrunc(zeros, builder.getInt32Ty())));
  Value* shift = builder.CreateZExt(excess, number->getType());
  Value* top = builder.CreateLShr(number, shift);
  Value* is_inexact = builder.CreateICmpNE(builder.CreateShl(top, shift), number);
  top = builder.CreateTrunc(top, builder.getInt64Ty());
  top = builder.CreateOr(top, builder.CreateZExt(is_inexact, builder.getInt64Ty()));
  return builder.CreateLdexp(builder.CreateUIToFP(top, type), excess);
}

Value* ToInteger(Builder& builder, Value* magnitude, llvm::Type* type) {
  Value* parts = builder.CreateIntrinsic(intrinsic::frexp,
                                         {magnitude->getType(), builder.getInt32Ty()}, {magnitude});
  Value* excess = Excess(builder, builder.CreateExtractValue(parts, 1));
  Value* top = builder.CreateFPToUI(builder.CreateLdexp(magnitude, builder.CreateNeg(excess)),
                                    builder.getInt64Ty());
  top = builder.CreateZExt(top, type);
  return builder.CreateShl(top, builder.CreateZExt(excess, type));
}

// The amount takes a division, unless the width is a power of two.
bool IsUnevenFunnel(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && IsWide(call->getType()) &&
         llvm::is_contained({intrinsic::fshl, intrinsic::fshr}, call->getIntrinsicID()) &&
         !llvm::isPowerOf2_32(call->getType()->getIntegerBitWidth());
}

// The far half moves in two steps, since a shift by the whole width is undefined.
Value* Funnel(Builder& builder, llvm::IntrinsicInst& call) {
  llvm::Type* type = call.getType();
  const unsigned width = type->getIntegerBitWidth();
  Value* amount = builder.CreateURem(call.getArgOperand(2), llvm::ConstantInt::get(type, width));
  Value* rest = builder.CreateSub(llvm::ConstantInt::get(type, width - 1), amount);
  const bool is_left = call.getIntrinsicID() == intrinsic::fshl;
  Value* high = call.getArgOperand(0);
  Value* low = call.getArgOperand(1);
  high = builder.CreateShl(is_left ? high : builder.CreateShl(high, 1), is_left ? amount : rest);
  low = builder.CreateLShr(is_left ? builder.CreateLShr(low, 1) : low, is_left ? rest : amount);
  return builder.CreateOr(high, low);
}

// The cases get numbers, from 1 on.
void NumberCases(Builder& builder, llvm::SwitchInst& choice) {
  Value* number = builder.getInt32(0);
  for (const auto& label : choice.cases()) {
    llvm::ConstantInt* own = builder.getInt32(label.getCaseIndex() + 1);
    number = builder.CreateSelect(builder.CreateICmpEQ(choice.getCondition(), label.getCaseValue()),
                                  own, number);
    label.setValue(own);
  }
  choice.setCondition(number);
}

}  // namespace

bool NeedsWideLowering(const Instruction& instruction) {
  if (IsUnevenFunnel(instruction)) return true;
  if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
    return IsWide(instruction.getType());
  return llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst, llvm::SwitchInst>(instruction) &&
         IsWide(instruction.getOperand(0)->getType());
}

Value* LowerWide(Builder& builder, Instruction& instruction) {
  Value* operand = instruction.getOperand(0);
  llvm::Type* type = instruction.getType();
  switch (instruction.getOpcode()) {
    case Instruction::Call:
      return Funnel(builder, llvm::cast<llvm::IntrinsicInst>(instruction));
    case Instruction::UIToFP:
      return ToFloat(builder, operand, type);
    case Instruction::SIToFP: {
      Value* is_negative = builder.CreateIsNeg(operand);
      Value* magnitude = ToFloat(
          builder, builder.CreateSelect(is_negative, builder.CreateNeg(operand), operand), type);
      return builder.CreateSelect(is_negative, builder.CreateFNeg(magnitude), magnitude);
    }
    case Instruction::FPToUI:
    case Instruction::FPToSI: {
      Value* magnitude =
          ToInteger(builder, builder.CreateUnaryIntrinsic(intrinsic::fabs, operand), type);
      Value* is_negative =
          builder.CreateFCmpOLT(operand, llvm::Constant::getNullValue(operand->getType()));
      return builder.CreateSelect(is_negative, builder.CreateNeg(magnitude), magnitude);
    }
    default: {
      auto* choice = llvm::cast<llvm::SwitchInst>(instruction.clone());
      NumberCases(builder, *choice);
      builder.Insert(choice);
      return &instruction;
    }
  }
}

}  // namespace weft::lower_generic_ir
