// Identities of operators, comparisons, casts and selects. They hold for vectors as for scalars.

#include <utility>

#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/PatternMatch.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/transform/rules.h"

namespace weft {
namespace {

using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace): a small language
using llvm::BinaryOperator;
using llvm::Constant;
using llvm::Instruction;
using llvm::Value;

// A constant with every component defined.
Constant* AsNumber(Value* value) {
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP, llvm::ConstantDataVector,
                llvm::ConstantAggregateZero>(value)) {
    return llvm::cast<Constant>(value);
  }
  auto* vector = llvm::dyn_cast<llvm::ConstantVector>(value);
  if (vector == nullptr || vector->containsUndefOrPoisonElement()) return nullptr;
  return vector->containsConstantExpression() ? nullptr : vector;
}

bool MoveConstantRight(BinaryOperator& operation) {
  if (!operation.isCommutative() || !llvm::isa<Constant>(operation.getOperand(0)) ||
      llvm::isa<Constant>(operation.getOperand(1))) {
    return false;
  }
  return !operation.swapOperands();
}

// The operand of `operation` if it is `opcode` with a constant on the right.
BinaryOperator* InnerWithConstant(BinaryOperator& operation, unsigned opcode) {
  auto* inner = llvm::dyn_cast<BinaryOperator>(operation.getOperand(0));
  if (inner == nullptr || inner->getOpcode() != opcode) return nullptr;
  return AsNumber(inner->getOperand(1)) != nullptr ? inner : nullptr;
}

// (x op a) op b = x op (a op b).
Value* Reassociate(BinaryOperator& operation, llvm::IRBuilderBase& builder) {
  BinaryOperator* inner = InnerWithConstant(operation, operation.getOpcode());
  if (inner == nullptr) return nullptr;
  Value* both =
      builder.CreateBinOp(operation.getOpcode(), inner->getOperand(1), operation.getOperand(1));
  return builder.CreateBinOp(operation.getOpcode(), inner->getOperand(0), both);
}

// A bound on the bits of `value` that may be set, from its last operation alone.
llvm::APInt PossibleBits(Value* value) {
  const unsigned width = value->getType()->getScalarSizeInBits();
  llvm::APInt all = llvm::APInt::getAllOnes(width);
  const llvm::APInt* number = nullptr;
  Value* narrow = nullptr;
  if (match(value, m_And(m_Value(), m_APInt(number)))) return *number;
  if (match(value, m_LShr(m_Value(), m_APInt(number))) && number->ult(width)) {
    return all.lshr(*number);
  }
  if (match(value, m_Shl(m_Value(), m_APInt(number))) && number->ult(width)) return all << *number;
  if (match(value, m_ZExt(m_Value(narrow)))) {
    return llvm::APInt::getLowBitsSet(width, narrow->getType()->getScalarSizeInBits());
  }
  return all;
}

Value* SimplifyShift(BinaryOperator& shift, const llvm::APInt& count,
                     llvm::IRBuilderBase& builder) {
  BinaryOperator* inner = InnerWithConstant(shift, shift.getOpcode());
  const llvm::APInt* first = nullptr;
  const unsigned width = count.getBitWidth();
  if (inner == nullptr || !match(inner->getOperand(1), m_APInt(first)) || count.uge(width) ||
      first->uge(width) || (count + *first).uge(width)) {
    return nullptr;
  }
  return builder.CreateBinOp(shift.getOpcode(), inner->getOperand(0),
                             llvm::ConstantInt::get(shift.getType(), count + *first));
}

Value* SimplifyNot(Value* operand, llvm::IRBuilderBase& builder) {
  auto* compare = llvm::dyn_cast<llvm::CmpInst>(operand);
  if (compare == nullptr || !compare->hasOneUse()) return nullptr;
  return builder.CreateCmp(compare->getInversePredicate(), compare->getOperand(0),
                           compare->getOperand(1));
}

Value* SimplifyWithConstant(BinaryOperator& operation, Constant* right,
                            llvm::IRBuilderBase& builder) {
  Value* left = operation.getOperand(0);
  llvm::Type* type = operation.getType();
  const unsigned opcode = operation.getOpcode();
  if (right == llvm::ConstantExpr::getBinOpIdentity(opcode, type, /*AllowRHSConstant=*/true)) {
    return left;
  }
  if (right == llvm::ConstantExpr::getBinOpAbsorber(opcode, type)) return right;
  if (opcode == Instruction::Sub) return builder.CreateAdd(left, builder.CreateNeg(right));
  if (operation.isAssociative()) {
    if (Value* joined = Reassociate(operation, builder)) return joined;
  }
  const llvm::APInt* number = nullptr;
  if (!match(right, m_APInt(number))) return nullptr;
  if (operation.isShift()) return SimplifyShift(operation, *number, builder);
  if (opcode == Instruction::Xor && number->isAllOnes()) return SimplifyNot(left, builder);
  if (opcode == Instruction::And && PossibleBits(left).isSubsetOf(*number)) return left;
  if (!number->isPowerOf2()) return nullptr;
  if (opcode == Instruction::UDiv) return builder.CreateLShr(left, number->logBase2());
  if (opcode == Instruction::URem) return builder.CreateAnd(left, *number - 1);
  return nullptr;
}

Value* SimplifyInteger(BinaryOperator& operation, llvm::IRBuilderBase& builder) {
  if (MoveConstantRight(operation)) return &operation;
  Value* left = operation.getOperand(0);
  Value* right = operation.getOperand(1);
  if (Constant* number = AsNumber(right); number != nullptr && !llvm::isa<Constant>(left)) {
    return SimplifyWithConstant(operation, number, builder);
  }
  Value* other = nullptr;
  switch (operation.getOpcode()) {
    case Instruction::And:
    case Instruction::Or:
      return left == right ? left : nullptr;
    case Instruction::Xor:
      return left == right ? Constant::getNullValue(left->getType()) : nullptr;
    case Instruction::Sub:
      if (left == right) return Constant::getNullValue(left->getType());
      if (match(&operation, m_Neg(m_Neg(m_Value(other))))) return other;
      return match(left, m_c_Add(m_Specific(right), m_Value(other))) ? other : nullptr;
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      return AsNumber(left) != nullptr && match(left, m_Zero()) ? left : nullptr;
    default:
      return nullptr;
  }
}

// A value that is one of two constants, by a condition of its own shape.
struct TwoValued {
  Value* condition = nullptr;
  Constant* if_true = nullptr;
  Constant* if_false = nullptr;
};

TwoValued AsTwoValued(Value* value) {
  TwoValued result;
  if (auto* select = llvm::dyn_cast<llvm::SelectInst>(value)) {
    result = {select->getCondition(), AsNumber(select->getTrueValue()),
              AsNumber(select->getFalseValue())};
  } else if (auto* cast = llvm::dyn_cast<llvm::CastInst>(value);
             cast != nullptr && cast->getSrcTy()->isIntOrIntVectorTy(1) &&
             !llvm::isa<llvm::BitCastInst>(cast)) {
    const auto convert = [&](bool truth) {
      return llvm::ConstantFoldCastInstruction(
          cast->getOpcode(), llvm::ConstantInt::getBool(cast->getSrcTy(), truth), cast->getType());
    };
    result = {cast->getOperand(0), convert(true), convert(false)};
  } else if (value->getType()->isIntOrIntVectorTy(1)) {
    result = {value, llvm::ConstantInt::getTrue(value->getType()),
              llvm::ConstantInt::getFalse(value->getType())};
  }
  return result.if_true != nullptr && result.if_false != nullptr ? result : TwoValued();
}

Value* SimplifyCompare(llvm::CmpInst& compare, llvm::IRBuilderBase& builder) {
  Value* left = compare.getOperand(0);
  if (llvm::isa<Constant>(left)) {
    if (llvm::isa<Constant>(compare.getOperand(1))) return nullptr;
    compare.swapOperands();
    return &compare;
  }
  const llvm::CmpInst::Predicate predicate = compare.getPredicate();
  if (left == compare.getOperand(1) && compare.isIntPredicate()) {
    return llvm::ConstantInt::getBool(compare.getType(), compare.isTrueWhenEqual());
  }
  Constant* right = AsNumber(compare.getOperand(1));
  if (right == nullptr) return nullptr;
  if (right->isNullValue() &&
      (predicate == llvm::CmpInst::ICMP_ULT || predicate == llvm::CmpInst::ICMP_UGE)) {
    return llvm::ConstantInt::getBool(compare.getType(), predicate == llvm::CmpInst::ICMP_UGE);
  }
  const TwoValued choice = AsTwoValued(left);
  if (choice.condition == nullptr || choice.condition->getType() != compare.getType()) {
    return nullptr;
  }
  Constant* if_true = llvm::ConstantFoldCompareInstruction(predicate, choice.if_true, right);
  Constant* if_false = llvm::ConstantFoldCompareInstruction(predicate, choice.if_false, right);
  if (if_true == nullptr || if_false == nullptr) return nullptr;
  if (if_true == if_false) return if_true;
  if (if_true->isAllOnesValue() && if_false->isNullValue()) return choice.condition;
  if (if_true->isNullValue() && if_false->isAllOnesValue()) {
    return builder.CreateNot(choice.condition);
  }
  return nullptr;
}

Value* SimplifyCast(llvm::CastInst& cast, llvm::IRBuilderBase& builder) {
  if (cast.getSrcTy() == cast.getDestTy()) return cast.getOperand(0);
  auto* inner = llvm::dyn_cast<llvm::CastInst>(cast.getOperand(0));
  if (inner == nullptr) return nullptr;
  Value* source = inner->getOperand(0);
  const auto is = [&](unsigned first, unsigned second) {
    return inner->getOpcode() == first && cast.getOpcode() == second;
  };
  if (source->getType() == cast.getType() &&
      (is(Instruction::BitCast, Instruction::BitCast) ||
       is(Instruction::ZExt, Instruction::Trunc) || is(Instruction::SExt, Instruction::Trunc) ||
       is(Instruction::FPExt, Instruction::FPTrunc))) {
    return source;
  }
  if (source->getType() == cast.getType() && is(Instruction::Trunc, Instruction::ZExt)) {
    return builder.CreateAnd(source,
                             llvm::APInt::getLowBitsSet(cast.getType()->getScalarSizeInBits(),
                                                        cast.getSrcTy()->getScalarSizeInBits()));
  }
  if (is(Instruction::ZExt, Instruction::ZExt) || is(Instruction::SExt, Instruction::SExt) ||
      is(Instruction::Trunc, Instruction::Trunc)) {
    return builder.CreateCast(cast.getOpcode(), source, cast.getType());
  }
  if (source->getType()->isIntOrIntVectorTy(1) &&
      (is(Instruction::ZExt, Instruction::UIToFP) || is(Instruction::ZExt, Instruction::SIToFP))) {
    return builder.CreateUIToFP(source, cast.getType());
  }
  return nullptr;
}

Value* SimplifySelect(llvm::SelectInst& select, llvm::IRBuilderBase& builder) {
  Value* condition = select.getCondition();
  Value* if_true = select.getTrueValue();
  Value* if_false = select.getFalseValue();
  if (if_true == if_false || llvm::isa<llvm::UndefValue>(if_false)) return if_true;
  if (llvm::isa<llvm::UndefValue>(if_true) || llvm::isa<llvm::UndefValue>(condition)) {
    return if_false;
  }
  if (Constant* known = AsNumber(condition)) {
    if (known->isAllOnesValue()) return if_true;
    if (known->isNullValue()) return if_false;
  }
  if (Value* opposite = nullptr; match(condition, m_Not(m_Value(opposite)))) {
    select.setCondition(opposite);
    select.swapValues();
    return &select;
  }
  for (const unsigned arm : {1U, 2U}) {
    auto* inner = llvm::dyn_cast<llvm::SelectInst>(select.getOperand(arm));
    if (inner == nullptr || inner->getCondition() != condition) continue;
    select.setOperand(arm, inner->getOperand(arm));
    return &select;
  }
  if (condition->getType() != select.getType()) return nullptr;
  if (match(if_true, m_One()) && match(if_false, m_Zero())) return condition;
  if (match(if_true, m_Zero()) && match(if_false, m_One())) return builder.CreateNot(condition);
  return nullptr;
}

// SPIR-V has no poison, but each use of an undefined value may see another.
Value* SimplifyFreeze(Instruction& freeze) {
  auto* constant = llvm::dyn_cast<Constant>(freeze.getOperand(0));
  if (constant == nullptr) return freeze.getOperand(0);
  llvm::Type* type = constant->getType();
  return Constant::replaceUndefsWith(
      constant,
      Constant::getNullValue(llvm::isa<llvm::UndefValue>(constant) ? type : type->getScalarType()));
}

bool AllNormal(Constant* number) { return number != nullptr && number->isNormalFP(); }

Value* SimplifyProduct(BinaryOperator& product, llvm::IRBuilderBase& builder,
                       const Precision& precision) {
  Value* left = product.getOperand(0);
  Constant* right = AsNumber(product.getOperand(1));
  if (right == nullptr) return nullptr;
  if (match(right, m_FPOne())) return left;
  if (match(right, m_AnyZeroFP())) return right;
  if (match(right, m_SpecificFP(-1.0))) return builder.CreateFNeg(left);
  auto* inner = llvm::dyn_cast<Instruction>(left);
  if (inner == nullptr || precision.IsPrecise(*inner)) return nullptr;
  if (inner->getOpcode() == Instruction::FNeg) {
    return builder.CreateFMul(inner->getOperand(0), builder.CreateFNeg(right));
  }
  if (InnerWithConstant(product, Instruction::FMul) == nullptr) return nullptr;
  Constant* both =
      llvm::ConstantFoldBinaryInstruction(Instruction::FMul, AsNumber(inner->getOperand(1)), right);
  return AllNormal(both) ? builder.CreateFMul(inner->getOperand(0), both) : nullptr;
}

// Only an exact reciprocal: x / 255 must still give 1 for 255.
Value* SimplifyQuotient(BinaryOperator& quotient, llvm::IRBuilderBase& builder) {
  Constant* right = AsNumber(quotient.getOperand(1));
  if (right == nullptr || !right->hasExactInverseFP()) return nullptr;
  Value* inverse = builder.CreateFDiv(llvm::ConstantFP::get(right->getType(), 1.0), right);
  return builder.CreateFMul(quotient.getOperand(0), inverse);
}

Value* Negated(Value* value) {
  auto* negation = llvm::dyn_cast<llvm::UnaryOperator>(value);
  return negation != nullptr ? negation->getOperand(0) : nullptr;
}

bool IsZero(Value* value) { return AsNumber(value) != nullptr && match(value, m_AnyZeroFP()); }
bool IsOne(Value* value) { return AsNumber(value) != nullptr && match(value, m_FPOne()); }

// The lower bound of a clamp to at most 1, or null.
Value* FloorOfClampToOne(Value* value) {
  if (!IsOperation(value, IrOp::kGlslNClamp)) return nullptr;
  auto& clamp = *llvm::cast<llvm::CallInst>(value);
  const bool is_plain = clamp.arg_size() == 3 && llvm::all_of(clamp.args(), [&](Value* argument) {
                          return argument->getType() == clamp.getType();
                        });
  return is_plain && IsOne(clamp.getArgOperand(2)) ? clamp.getArgOperand(1) : nullptr;
}

// clamp(x, saturate(y), 1) = saturate(max(x, saturate(y))), for NaNs too. A GPU saturates any
// result for nothing, but a driver that must keep NaNs does not see that it may.
Value* SimplifyClamp(llvm::CallInst& clamp) {
  Value* floor = FloorOfClampToOne(&clamp);
  Value* zero = floor != nullptr ? FloorOfClampToOne(floor) : nullptr;
  if (zero == nullptr || !IsZero(zero)) return nullptr;
  llvm::IRBuilder<> builder(&clamp);
  Value* larger =
      CallOperation(builder, IrOp::kGlslNMax, clamp.getType(), {clamp.getArgOperand(0), floor});
  return CallOperation(builder, IrOp::kGlslNClamp, clamp.getType(),
                       {larger, zero, clamp.getArgOperand(2)});
}

}  // namespace

Value* SimplifyExact(Instruction& instruction, llvm::IRBuilderBase& builder) {
  if (auto* operation = llvm::dyn_cast<BinaryOperator>(&instruction)) {
    return operation->getType()->isIntOrIntVectorTy() ? SimplifyInteger(*operation, builder)
                                                      : nullptr;
  }
  if (auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
    return SimplifyCompare(*compare, builder);
  }
  if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) {
    return SimplifyCast(*cast, builder);
  }
  if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
    return SimplifySelect(*select, builder);
  }
  return llvm::isa<llvm::FreezeInst>(instruction) ? SimplifyFreeze(instruction) : nullptr;
}

Value* SimplifyFloat(Instruction& instruction, llvm::IRBuilderBase& builder,
                     const Precision& precision) {
  if (precision.IsPrecise(instruction)) return nullptr;
  Value* left = instruction.getOperand(0);
  auto* operation = llvm::dyn_cast<BinaryOperator>(&instruction);
  if (operation == nullptr) return Negated(left);
  if (MoveConstantRight(*operation)) return operation;
  if (llvm::isa<Constant>(left) && llvm::isa<Constant>(operation->getOperand(1))) return nullptr;
  Value* right = operation->getOperand(1);
  switch (operation->getOpcode()) {
    case Instruction::FAdd:
      if (IsZero(right)) return left;
      if (Value* negated = Negated(right)) return builder.CreateFSub(left, negated);
      if (Value* negated = Negated(left)) return builder.CreateFSub(right, negated);
      return nullptr;
    case Instruction::FSub:
      if (IsZero(right)) return left;
      if (Value* negated = Negated(right)) return builder.CreateFAdd(left, negated);
      return nullptr;
    case Instruction::FMul:
      return SimplifyProduct(*operation, builder, precision);
    default:
      return IsZero(left) ? left : SimplifyQuotient(*operation, builder);
  }
}

// What is weighted by zero may be the only use of a resource, which then need not be bound.
Value* SimplifyFloatCall(llvm::CallInst& call, const Precision& precision) {
  const auto is_zero = [](const Value* value) {
    const auto* constant = llvm::dyn_cast<Constant>(value);
    return constant != nullptr && constant->isZeroValue();
  };
  if (llvm::none_of(call.args(), llvm::IsaPred<Constant>) || precision.IsPrecise(call))
    return nullptr;
  switch (OperationOf(&call).id) {
    case IrOp::kGlslFMix:
      if (call.arg_size() != 3 || call.getArgOperand(0)->getType() != call.getType() ||
          call.getArgOperand(1)->getType() != call.getType())
        return nullptr;
      if (IsZero(call.getArgOperand(2))) return call.getArgOperand(0);
      return IsOne(call.getArgOperand(2)) ? call.getArgOperand(1) : nullptr;
    case IrOp::kGlslNClamp:
      return SimplifyClamp(call);
    case IrOp::kSpirvDot:
    case IrOp::kSpirvMatrixTimesScalar:
    case IrOp::kSpirvMatrixTimesVector:
    case IrOp::kSpirvVectorTimesMatrix:
    case IrOp::kSpirvMatrixTimesMatrix:
      return llvm::any_of(call.args(), is_zero) ? Constant::getNullValue(call.getType()) : nullptr;
    default:
      return nullptr;
  }
}

Value* SimplifyInsertion(llvm::InsertValueInst& insert) {
  Value* whole = insert.getAggregateOperand();
  Value* member = insert.getInsertedValueOperand();
  if (llvm::isa<llvm::UndefValue>(member) && llvm::isa<llvm::UndefValue>(whole)) return whole;
  auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(member);
  if (extract != nullptr && extract->getAggregateOperand() == whole &&
      extract->getIndices() == insert.getIndices()) {
    return whole;
  }
  auto* earlier = llvm::dyn_cast<llvm::InsertValueInst>(whole);
  if (earlier != nullptr && earlier->getIndices() == insert.getIndices()) {
    insert.setOperand(0, earlier->getAggregateOperand());
    return &insert;
  }
  // Every member of one aggregate, put together again in order.
  if (extract == nullptr || extract->getAggregateOperand()->getType() != insert.getType()) {
    return nullptr;
  }
  Value* source = extract->getAggregateOperand();
  Value* link = &insert;
  for (uint64_t index = PartCount(insert.getType()); index-- > 0;) {
    auto* step = llvm::dyn_cast<llvm::InsertValueInst>(link);
    if (step == nullptr || step->getNumIndices() != 1 || step->getIndices()[0] != index) {
      return nullptr;
    }
    auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(step->getInsertedValueOperand());
    if (part == nullptr || part->getAggregateOperand() != source ||
        part->getIndices() != step->getIndices()) {
      return nullptr;
    }
    link = step->getAggregateOperand();
  }
  return source;
}

}  // namespace weft
