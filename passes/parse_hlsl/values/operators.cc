#include "passes/parse_hlsl/values/operators.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"

namespace weft::hlsl {
namespace {

using Op = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;

template <typename T>
struct OperatorRow {
  Tok op;
  T on_float;
  T on_signed;
  T on_unsigned;

  T For(Scalar scalar) const {
    if (IsFloat(scalar)) return on_float;
    return IsSigned(scalar) ? on_signed : on_unsigned;
  }
};

constexpr OperatorRow<Op> kArithmetic[] = {
    {Tok::kPlus, Op::FAdd, Op::Add, Op::Add},
    {Tok::kMinus, Op::FSub, Op::Sub, Op::Sub},
    {Tok::kStar, Op::FMul, Op::Mul, Op::Mul},
    {Tok::kSlash, Op::FDiv, Op::SDiv, Op::UDiv},
    {Tok::kPercent, Op::FRem, Op::SRem, Op::URem},
    {Tok::kAmp, Op::And, Op::And, Op::And},
    {Tok::kPipe, Op::Or, Op::Or, Op::Or},
    {Tok::kCaret, Op::Xor, Op::Xor, Op::Xor},
    {Tok::kLessLess, Op::Shl, Op::Shl, Op::Shl},
    {Tok::kGreaterGreater, Op::AShr, Op::AShr, Op::LShr},
};

constexpr OperatorRow<Predicate> kComparisons[] = {
    {Tok::kLess, Predicate::FCMP_OLT, Predicate::ICMP_SLT, Predicate::ICMP_ULT},
    {Tok::kGreater, Predicate::FCMP_OGT, Predicate::ICMP_SGT, Predicate::ICMP_UGT},
    {Tok::kLessEqual, Predicate::FCMP_OLE, Predicate::ICMP_SLE, Predicate::ICMP_ULE},
    {Tok::kGreaterEqual, Predicate::FCMP_OGE, Predicate::ICMP_SGE, Predicate::ICMP_UGE},
    {Tok::kEqualEqual, Predicate::FCMP_OEQ, Predicate::ICMP_EQ, Predicate::ICMP_EQ},
    {Tok::kExclaimEqual, Predicate::FCMP_UNE, Predicate::ICMP_NE, Predicate::ICMP_NE},
};

}  // namespace

llvm::Value* BuildUnary(ValueBuilder& builder, Tok op, Value operand) {
  llvm::IRBuilder<>& ir = builder.ir();
  return builder.ByRows(operand.ir, [&](llvm::ArrayRef<llvm::Value*> row) {
    llvm::Value* result = op != Tok::kMinus               ? ir.CreateNot(row[0])
                          : IsFloat(operand.type->scalar) ? ir.CreateFNeg(row[0])
                                                          : ir.CreateNeg(row[0]);
    return builder.Relax(result, operand.type);
  });
}

llvm::Value* BuildBinary(ValueBuilder& builder, Tok op, const Type* type, llvm::Value* left,
                         llvm::Value* right) {
  return builder.ByRows({left, right}, [&](llvm::ArrayRef<llvm::Value*> row) {
    for (const auto& comparison : kComparisons) {
      if (comparison.op == op)
        return builder.ir().CreateCmp(comparison.For(type->scalar), row[0], row[1]);
    }
    const Op opcode = llvm::find_if(kArithmetic, [&](const auto& arithmetic) {
                        return arithmetic.op == op;
                      })->For(type->scalar);
    llvm::Value* second = row[1];
    // HLSL takes a shift count modulo the width.
    if (llvm::Instruction::isShift(opcode)) {
      second = builder.ir().CreateAnd(second, second->getType()->getScalarSizeInBits() - 1);
    }
    llvm::Value* result = builder.ir().CreateBinOp(opcode, row[0], second);
    // Division by zero gives all ones on Direct3D, and must not be poison here.
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(result)) {
      if (!llvm::Instruction::isIntDivRem(opcode)) return result;
      llvm::Type* scalar = constant->getType()->getScalarType();
      if (llvm::isa<llvm::UndefValue>(constant)) scalar = constant->getType();
      result = llvm::Constant::replaceUndefsWith(constant, llvm::Constant::getAllOnesValue(scalar));
    }
    return builder.Relax(result, type);
  });
}

llvm::Value* BuildSelect(ValueBuilder& builder, const Type* type, llvm::Value* condition,
                         llvm::Value* yes, llvm::Value* no) {
  if (!type->IsNumeric()) return builder.ir().CreateSelect(condition, yes, no);
  return builder.ByRows({yes, no, condition}, [&](llvm::ArrayRef<llvm::Value*> row) {
    return builder.Relax(builder.ir().CreateSelect(row[2], row[0], row[1]), type);
  });
}

llvm::Value* BuildConstruct(ValueBuilder& builder, const Type* type, size_t count,
                            llvm::function_ref<Value(size_t)> operand) {
  llvm::SmallVector<Value, 16> leaves;
  for (size_t index = 0; index < count; ++index) {
    Value value = operand(index);
    // One conversion of a vector is cheaper than one for each component.
    if (type->IsNumeric() && value.type->IsNumeric()) {
      const Type* converted = builder.types().WithScalar(value.type, type->scalar);
      value = {builder.Convert(value, converted), converted};
    }
    if (count == 1 && value.type->plain == type->plain) return value.ir;
    builder.Flatten(value, leaves);
  }
  llvm::ArrayRef<Value> rest = leaves;
  return builder.Assemble(type, rest);
}

}  // namespace weft::hlsl
