// Arithmetic, comparisons, casts and selects. SPIR-V's integer instructions take either signedness,
// but have nothing to do with bools, which LLVM treats as integers of one bit.

#include <array>

#include "llvm/IR/Constants.h"
#include "llvm/IR/PatternMatch.h"
#include "passes/select_instructions/composites.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"

namespace weft::selection {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
namespace match = llvm::PatternMatch;

struct BinaryRow {
  unsigned llvm_opcode;
  Op opcode;
  Op on_bools = Op::OpNop;  // none where every defined result is the left operand, or zero
};

constexpr BinaryRow kBinary[] = {
    {Instruction::FAdd, Op::OpFAdd},
    {Instruction::FMul, Op::OpFMul},
    {Instruction::FSub, Op::OpFSub},
    {Instruction::FDiv, Op::OpFDiv},
    {Instruction::FRem, Op::OpFRem},
    {Instruction::Add, Op::OpIAdd, Op::OpLogicalNotEqual},
    {Instruction::Sub, Op::OpISub, Op::OpLogicalNotEqual},
    {Instruction::Mul, Op::OpIMul, Op::OpLogicalAnd},
    {Instruction::And, Op::OpBitwiseAnd, Op::OpLogicalAnd},
    {Instruction::Or, Op::OpBitwiseOr, Op::OpLogicalOr},
    {Instruction::Xor, Op::OpBitwiseXor, Op::OpLogicalNotEqual},
    {Instruction::Shl, Op::OpShiftLeftLogical},
    {Instruction::LShr, Op::OpShiftRightLogical},
    {Instruction::AShr, Op::OpShiftRightArithmetic},
    {Instruction::UDiv, Op::OpUDiv},
    {Instruction::SDiv, Op::OpSDiv},
    {Instruction::URem, Op::OpUMod},
    {Instruction::SRem, Op::OpSRem},
};

// In the order of LLVM's predicates. OpNop stands for those that take more than one instruction.
constexpr std::array kFloatComparisons = {Op::OpNop,
                                          Op::OpFOrdEqual,
                                          Op::OpFOrdGreaterThan,
                                          Op::OpFOrdGreaterThanEqual,
                                          Op::OpFOrdLessThan,
                                          Op::OpFOrdLessThanEqual,
                                          Op::OpFOrdNotEqual,
                                          Op::OpNop,
                                          Op::OpNop,
                                          Op::OpFUnordEqual,
                                          Op::OpFUnordGreaterThan,
                                          Op::OpFUnordGreaterThanEqual,
                                          Op::OpFUnordLessThan,
                                          Op::OpFUnordLessThanEqual,
                                          Op::OpFUnordNotEqual,
                                          Op::OpNop};
constexpr std::array kIntegerComparisons = {
    Op::OpIEqual,    Op::OpINotEqual,      Op::OpUGreaterThan, Op::OpUGreaterThanEqual,
    Op::OpULessThan, Op::OpULessThanEqual, Op::OpSGreaterThan, Op::OpSGreaterThanEqual,
    Op::OpSLessThan, Op::OpSLessThanEqual};

bool IsBool(const llvm::Value* value) { return value->getType()->isIntOrIntVectorTy(1); }

Id SelectOnBools(Selector& s, llvm::BinaryOperator& instruction, const BinaryRow& row) {
  const Type* type = s.PlainOf(&instruction);
  if (row.opcode == Op::OpUMod || row.opcode == Op::OpSRem) return s.globals.Splat(type, 0);
  const Id left = s.Get(instruction.getOperand(0));
  if (row.on_bools == Op::OpNop) return left;
  return s.Pure(row.on_bools, type, {left, s.Get(instruction.getOperand(1))});
}

// Vulkan leaves OpSRem undefined for a negative operand, and some drivers take it at its word.
Id SelectSignedRemainder(Selector& s, const Type* type, Id left, Id right) {
  const Id quotient = s.Pure(Op::OpSDiv, type, {left, right});
  const Id product = s.Pure(Op::OpIMul, type, {quotient, right});
  return s.PureOfAnySign(Op::OpISub, type, {left, product});
}

Id SelectProduct(Selector& s, const Type* type, Id left, Id right) {
  if (const Id scalar = SplattedScalar(s, right)) {
    return s.Pure(Op::OpVectorTimesScalar, type, {left, scalar});
  }
  if (const Id scalar = SplattedScalar(s, left)) {
    return s.Pure(Op::OpVectorTimesScalar, type, {right, scalar});
  }
  return s.Pure(Op::OpFMul, type, {left, right});
}

Id Not(Selector& s, Id value) { return s.Pure(Op::OpLogicalNot, s.TypeOf(value), value); }

Id CompareBools(Selector& s, CmpInst::Predicate predicate, Id left, Id right) {
  const Type* type = s.TypeOf(left);
  if (predicate == CmpInst::ICMP_EQ) return s.Pure(Op::OpLogicalEqual, type, {left, right});
  if (predicate == CmpInst::ICMP_NE) return s.Pure(Op::OpLogicalNotEqual, type, {left, right});
  // As a signed number, true is -1.
  const bool less = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate);
  if (less == CmpInst::isSigned(predicate)) std::swap(left, right);
  const Op join = CmpInst::isStrictPredicate(predicate) ? Op::OpLogicalAnd : Op::OpLogicalOr;
  return s.Pure(join, type, {Not(s, left), right});
}

// OpOrdered and OpUnordered are for kernels only.
Id Unordered(Selector& s, const Type* type, llvm::Value* left, llvm::Value* right) {
  const Id first = s.Pure(Op::OpIsNan, type, s.Get(left));
  if (left == right || match::match(right, match::m_NonNaN())) return first;
  return s.Pure(Op::OpLogicalOr, type, {first, s.Pure(Op::OpIsNan, type, s.Get(right))});
}

Id CastBool(Selector& s, unsigned opcode, Id value, llvm::Type* type) {
  const int64_t one = opcode == Instruction::SExt || opcode == Instruction::SIToFP ? -1 : 1;
  llvm::Constant* if_true = type->isFPOrFPVectorTy()
                                ? llvm::ConstantFP::get(type, static_cast<double>(one))
                                : llvm::ConstantInt::getSigned(type, one);
  return s.Pure(Op::OpSelect, s.types.Plain(type),
                {value, s.Get(if_true), s.Get(llvm::Constant::getNullValue(type))});
}

Id CastToBool(Selector& s, unsigned opcode, Id value, const Type* type) {
  const Type* from = s.TypeOf(value);
  if (opcode == Instruction::Trunc) {
    const Id bit = s.Pure(Op::OpBitwiseAnd, from, {value, s.globals.Splat(from, 1)});
    return s.Pure(Op::OpINotEqual, type, {bit, s.globals.Splat(from, 0)});
  }
  const Type* words = s.types.Vector(s.types.Int(32), type->Lanes());
  return CastToBool(s, Instruction::Trunc, s.Pure(Op::OpConvertFToS, words, value), type);
}

Id CastAddressSpace(Selector& s, llvm::Value* operand, llvm::Type* type) {
  if (!s.builder.kernel()) return s.GetPointer(operand);  // its root has the storage class
  if (llvm::isa<llvm::ConstantPointerNull>(operand)) return s.globals.Null(s.types.Plain(type));
  const Id pointer = s.Get(operand);
  const Type* from = s.TypeOf(pointer);
  const spv::StorageClass storage = s.types.Plain(type)->storage;
  if (s.builder.failed() || storage == from->storage) return pointer;
  const bool to_generic = storage == spv::StorageClass::Generic;
  if (!to_generic && from->storage != spv::StorageClass::Generic) {
    return s.Fail(from, "'addrspacecast' must be to or from the generic address space");
  }
  return s.Pure(to_generic ? Op::OpPtrCastToGeneric : Op::OpGenericCastToPtr,
                s.types.Pointer(storage, from->element), pointer);
}

// Before SPIR-V 1.4, OpSelect takes only scalars and vectors, with a condition for each component.
Id Choose(Selector& s, const Type* type, Id condition, Id if_true, Id if_false) {
  if (!s.builder.HasVersion(1, 4)) {
    if (type->IsAggregate()) {
      Words parts;
      for (uint32_t i = 0; i < type->count && i <= kMaxOperands; ++i) {
        parts.push_back(
            Choose(s, type->Part(i), condition, Extract(s, if_true, i), Extract(s, if_false, i)));
      }
      return Construct(s, type, parts);
    }
    if (type->Lanes() != s.TypeOf(condition)->Lanes()) {
      condition = s.Pure(Op::OpCompositeConstruct, s.types.Vector(s.types.Bool(), type->count),
                         Words(type->count, condition));
    }
  }
  return s.Pure(Op::OpSelect, type,
                {condition, Convert(s, if_true, type), Convert(s, if_false, type)});
}

}  // namespace

Id SelectUnary(Selector& s, llvm::UnaryOperator& instruction) {
  return s.Pure(Op::OpFNegate, s.PlainOf(&instruction), s.Get(instruction.getOperand(0)));
}

Id SelectBinary(Selector& s, llvm::BinaryOperator& instruction) {
  const BinaryRow& row =
      *std::ranges::find(kBinary, instruction.getOpcode(), &BinaryRow::llvm_opcode);
  const Type* type = s.PlainOf(&instruction);
  llvm::Value* left = instruction.getOperand(0);
  llvm::Value* right = instruction.getOperand(1);
  if (row.opcode == Op::OpBitwiseXor && match::match(right, match::m_AllOnes())) {
    return IsBool(left) ? Not(s, s.Get(left)) : s.PureOfAnySign(Op::OpNot, type, s.Get(left));
  }
  if (IsBool(left)) return SelectOnBools(s, instruction, row);
  if (row.opcode == Op::OpISub && match::match(left, match::m_Zero())) {
    return s.PureOfAnySign(Op::OpSNegate, type, s.Get(right));
  }
  if (row.opcode == Op::OpUDiv || row.opcode == Op::OpUMod) {
    return s.Pure(row.opcode, type, {s.Get(left, type), s.Get(right, type)});
  }
  const Id operands[] = {s.Get(left), s.Get(right)};
  if (row.opcode == Op::OpSRem && !s.builder.kernel()) {
    return SelectSignedRemainder(s, type, operands[0], operands[1]);
  }
  if (row.opcode == Op::OpFMul) return SelectProduct(s, type, operands[0], operands[1]);
  return s.PureOfAnySign(row.opcode, type, operands);
}

Id SelectComparison(Selector& s, CmpInst& comparison) {
  const Type* type = s.PlainOf(&comparison);
  const CmpInst::Predicate predicate = comparison.getPredicate();
  llvm::Value* left = comparison.getOperand(0);
  llvm::Value* right = comparison.getOperand(1);
  if (IsBool(left)) {
    const Id first = s.Get(left);
    return CompareBools(s, predicate, first, s.Get(right));
  }
  if (left->getType()->isPointerTy()) {
    llvm::Type* address = comparison.getDataLayout().getIntPtrType(left->getType());
    return s.Pure(kIntegerComparisons[predicate - CmpInst::FIRST_ICMP_PREDICATE], type,
                  {SelectCast(s, Instruction::PtrToInt, left, address),
                   SelectCast(s, Instruction::PtrToInt, right, address)});
  }
  const Op opcode = comparison.isFPPredicate()
                        ? kFloatComparisons[predicate]
                        : kIntegerComparisons[predicate - CmpInst::FIRST_ICMP_PREDICATE];
  if (opcode != Op::OpNop) return s.Pure(opcode, type, {s.Get(left), s.Get(right)});
  if (predicate == CmpInst::FCMP_UNO) return Unordered(s, type, left, right);
  if (predicate == CmpInst::FCMP_ORD) return Not(s, Unordered(s, type, left, right));
  return s.globals.Splat(type, predicate == CmpInst::FCMP_TRUE);
}

Id SelectCast(Selector& s, unsigned opcode, llvm::Value* operand, llvm::Type* llvm_type) {
  if (opcode == Instruction::AddrSpaceCast) return CastAddressSpace(s, operand, llvm_type);
  if (opcode == Instruction::BitCast && llvm_type->isPointerTy()) return s.GetPointer(operand);
  const Type* type = s.types.Plain(llvm_type);
  s.PlainOf(operand);  // refuses a logical pointer
  const Id value = s.Get(operand);
  if (s.builder.failed()) return value;

  const bool to_bool = llvm_type->isIntOrIntVectorTy(1);
  if (opcode == Instruction::BitCast) {
    if (s.PlainOf(operand) == type) return value;
    if (!to_bool && !IsBool(operand)) return Bitcast(s, value, type);
    return s.Fail(type, "SPIR-V cannot reinterpret the bits of bools");
  }
  if (IsBool(operand)) return CastBool(s, opcode, value, llvm_type);
  if (to_bool) return CastToBool(s, opcode, value, type);
  switch (opcode) {
    case Instruction::Trunc:
    case Instruction::ZExt:
      return s.Pure(Op::OpUConvert, type, value);
    case Instruction::SExt:
      return s.PureOfAnySign(Op::OpSConvert, type, value);
    case Instruction::FPTrunc:
    case Instruction::FPExt:
      return s.Pure(Op::OpFConvert, type, value);
    case Instruction::FPToUI:
      return s.Pure(Op::OpConvertFToU, type, value);
    case Instruction::FPToSI:
      return s.PureOfAnySign(Op::OpConvertFToS, type, value);
    case Instruction::UIToFP:
      return s.Pure(Op::OpConvertUToF, type, value);
    case Instruction::SIToFP:
      return s.Pure(Op::OpConvertSToF, type, value);
    case Instruction::IntToPtr:
      return s.Pure(Op::OpConvertUToPtr, type, value);
    default:
      return s.Pure(Op::OpConvertPtrToU, type, value);
  }
}

Id SelectChoice(Selector& s, llvm::SelectInst& choice) {
  const Type* type = s.PlainOf(&choice);
  llvm::Value* if_true = choice.getTrueValue();
  llvm::Value* if_false = choice.getFalseValue();
  const Id condition = s.Get(choice.getCondition());
  if (choice.getType() == choice.getCondition()->getType()) {
    if (match::match(if_false, match::m_Zero())) {
      return s.Pure(Op::OpLogicalAnd, type, {condition, s.Get(if_true)});
    }
    if (match::match(if_true, match::m_One())) {
      return s.Pure(Op::OpLogicalOr, type, {condition, s.Get(if_false)});
    }
  }
  const Id left = s.Get(if_true);
  const Id right = s.Get(if_false);
  if (s.builder.failed()) return left;
  // Two values of one type need no conversion, and a constant takes any type.
  if (s.TypeOf(left) == s.TypeOf(right) || llvm::isa<llvm::ConstantData>(if_false)) {
    type = s.TypeOf(left);
  } else if (llvm::isa<llvm::ConstantData>(if_true)) {
    type = s.TypeOf(right);
  }
  return Choose(s, type, condition, left, right);
}

}  // namespace weft::selection
