// Operators, conversions and constructors.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;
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

// Whether evaluating `expr` needlessly is harmless, and costs less than a branch around it.
bool IsCheap(const Expr& expr, int& budget) {
  if (expr.is_constant) return true;
  switch (expr.kind) {
    case Kind::kVariable:
      return expr.variable->storage <= Variable::Storage::kParameter && expr.type->IsNumeric();
    case Kind::kBinary:
      if (expr.op == Tok::kSlash || expr.op == Tok::kPercent) return false;
      [[fallthrough]];
    case Kind::kSwizzle:
    case Kind::kConvert:
    case Kind::kUnary:
    case Kind::kLogical:
      return --budget >= 0 && llvm::all_of(expr.operands, [&](const Expr* operand) {
        return IsCheap(*operand, budget);
      });
    default:
      return false;
  }
}

bool AreCheap(llvm::ArrayRef<Expr*> arms) {
  int budget = 4;
  return llvm::all_of(arms, [&](const Expr* arm) { return IsCheap(*arm, budget); });
}

bool IsPrecise(const Expr* target) {
  for (; !target->Is(Kind::kVariable); target = target->operands[0]) {
    if (target->operands.empty()) return false;
    const Variable* field = target->Is(Kind::kField) ? target->field->declaration : nullptr;
    if (field != nullptr && Find(field->annotations, Attr::kPrecise) != nullptr) return true;
  }
  return Find(target->variable->annotations, Attr::kPrecise) != nullptr;
}

}  // namespace

llvm::Value* Generator::Emit(const Expr& expr) {
  llvm::Value* value = EmitUnrelaxed(expr);
  const bool computes = expr.kind >= Kind::kUnary && expr.kind <= Kind::kSelect;
  return computes || expr.Is(Kind::kBuiltin) ? Relax(value, expr.type) : value;
}

llvm::Value* Generator::EmitUnrelaxed(const Expr& expr) {
  switch (expr.kind) {
    case Kind::kError:
      return nullptr;
    case Kind::kInteger:
      return llvm::ConstantInt::get(Lower(expr.type), expr.integer, /*IsSigned=*/true,
                                    /*ImplicitTrunc=*/true);
    case Kind::kReal:
      return llvm::ConstantFP::get(Lower(expr.type), expr.real);
    case Kind::kString:
      return ConstantGlobal(llvm::ConstantDataArray::getString(ir().getContext(), expr.text->text));
    case Kind::kHeapElement:
      return Index(*expr.operands[0]);
    case Kind::kConvert:
      if (expr.operands[0]->type->Is(Type::Kind::kHeapElement) && expr.type->IsResource()) {
        return HeapHandle(*expr.operands[0], expr.type);
      }
      return Convert(Typed(*expr.operands[0]), expr.type);
    case Kind::kConstruct:
      return EmitConstruct(expr);
    case Kind::kUnary:
      return EmitUnary(expr);
    case Kind::kBinary:
      return EmitBinary(expr);
    case Kind::kLogical:
      return EmitLogical(expr);
    case Kind::kConditional:
      return EmitConditional(expr);
    case Kind::kSelect:
      return EmitSelect(expr);
    case Kind::kAssign:
      return EmitAssign(expr);
    case Kind::kIncrement:
      return EmitIncrement(expr);
    case Kind::kComma:
      for (const Expr* operand : expr.operands.drop_back()) Emit(*operand);
      return Emit(*expr.operands.back());
    case Kind::kCall:
      return EmitCall(expr);
    case Kind::kBuiltin:
      if (expr.builtin->result_kind == BuiltinSignature::Result::kValue) {
        return EmitBuiltinCall(expr);
      }
      [[fallthrough]];
    default:
      return Load(PlaceOf(expr));
  }
}

llvm::Value* Generator::EmitConstruct(const Expr& expr) {
  if (expr.type->IsObject(ObjectKind::Class::kRayQuery))
    return llvm::UndefValue::get(Lower(expr.type));
  llvm::SmallVector<Value, 16> leaves;
  for (const Expr* operand : expr.operands) {
    Value value = Typed(*operand);
    // One conversion of a vector is cheaper than one for each component.
    if (expr.type->IsNumeric() && value.type->IsNumeric()) {
      const Type* converted = types().WithScalar(value.type, expr.type->scalar);
      value = {Convert(value, converted), converted};
    }
    if (expr.operands.size() == 1 && value.type->plain == expr.type->plain) return value.ir;
    Flatten(value, leaves);
  }
  llvm::ArrayRef<Value> rest = leaves;
  return Assemble(expr.type, rest);
}

llvm::Value* Generator::EmitUnary(const Expr& expr) {
  return ByRows(Emit(*expr.operands[0]), [&](llvm::ArrayRef<llvm::Value*> row) {
    if (expr.op != Tok::kMinus) return ir().CreateNot(row[0]);
    return IsFloat(expr.type->scalar) ? ir().CreateFNeg(row[0]) : ir().CreateNeg(row[0]);
  });
}

llvm::Value* Generator::Arithmetic(Tok op, const Type* type, llvm::Value* left,
                                   llvm::Value* right) {
  return ByRows({left, right}, [&](llvm::ArrayRef<llvm::Value*> row) {
    for (const auto& comparison : kComparisons) {
      if (comparison.op == op) return ir().CreateCmp(comparison.For(type->scalar), row[0], row[1]);
    }
    const Op opcode = llvm::find_if(kArithmetic, [&](const auto& arithmetic) {
                        return arithmetic.op == op;
                      })->For(type->scalar);
    llvm::Value* second = row[1];
    // HLSL takes a shift count modulo the width.
    if (llvm::Instruction::isShift(opcode)) {
      second = ir().CreateAnd(second, second->getType()->getScalarSizeInBits() - 1);
    }
    llvm::Value* result = ir().CreateBinOp(opcode, row[0], second);
    // Division by zero gives all ones on Direct3D, and must not be poison here.
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(result)) {
      if (!llvm::Instruction::isIntDivRem(opcode)) return result;
      llvm::Type* scalar = constant->getType()->getScalarType();
      if (llvm::isa<llvm::UndefValue>(constant)) scalar = constant->getType();
      result = llvm::Constant::replaceUndefsWith(constant, llvm::Constant::getAllOnesValue(scalar));
    }
    return Relax(result, type);
  });
}

llvm::Value* Generator::EmitBinary(const Expr& expr) {
  // A long sum leans left; walk down it without recursion.
  llvm::SmallVector<const Expr*, 8> spine = {&expr};
  while (spine.back()->operands[0]->Is(Kind::kBinary)) spine.push_back(spine.back()->operands[0]);
  llvm::Value* value = Emit(*spine.back()->operands[0]);
  for (const Expr* step : llvm::reverse(spine)) {
    llvm::Value* right = Emit(*step->operands[1]);
    value = Arithmetic(step->op, step->operands[1]->type, value, right);
  }
  return value;
}

llvm::Value* Generator::EmitLogical(const Expr& expr) {
  const bool is_and = expr.op == Tok::kAmpAmp;
  llvm::Value* left = Emit(*expr.operands[0]);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(left)) {
    return known->isOne() == is_and ? Emit(*expr.operands[1]) : left;
  }
  if (AreCheap(expr.operands[1])) {
    return ir().CreateBinOp(is_and ? Op::And : Op::Or, left, Emit(*expr.operands[1]));
  }
  llvm::BasicBlock* before = ir().GetInsertBlock();
  llvm::BasicBlock* rest = NewBlock();
  llvm::BasicBlock* merge = NewBlock();
  Branch(left, is_and ? rest : merge, is_and ? merge : rest);
  Enter(rest);
  llvm::Value* right = Emit(*expr.operands[1]);
  rest = ir().GetInsertBlock();
  Join(merge);
  llvm::PHINode* result = ir().CreatePHI(left->getType(), 2);
  result->addIncoming(ir().getInt1(!is_and), before);
  result->addIncoming(right, rest);
  return result;
}

llvm::Value* Generator::EmitConditional(const Expr& expr) {
  const llvm::ArrayRef<Expr*> arms = expr.operands.drop_front();
  if (!expr.operands[0]->is_constant && expr.type->IsNumeric() && AreCheap(arms)) {
    return EmitSelect(expr);
  }
  llvm::Value* condition = Emit(*expr.operands[0]);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    return Emit(*arms[known->isOne() ? 0 : 1]);
  }
  llvm::BasicBlock* blocks[] = {NewBlock(), NewBlock()};
  llvm::Value* values[2] = {};
  llvm::BasicBlock* merge = NewBlock();
  Branch(condition, blocks[0], blocks[1]);
  for (const int arm : {0, 1}) {
    Enter(blocks[arm]);
    values[arm] = Emit(*arms[arm]);
    blocks[arm] = ir().GetInsertBlock();
    Jump(merge);
  }
  Enter(merge);
  if (expr.type->Is(Type::Kind::kVoid)) return nullptr;
  llvm::PHINode* result = ir().CreatePHI(Lower(expr.type), 2);
  for (const int arm : {0, 1}) result->addIncoming(values[arm], blocks[arm]);
  return result;
}

llvm::Value* Generator::EmitSelect(const Expr& expr) {
  llvm::Value* condition = Emit(*expr.operands[0]);
  llvm::Value* yes = Emit(*expr.operands[1]);
  llvm::Value* no = Emit(*expr.operands[2]);
  if (expr.type->Is(Type::Kind::kVoid)) return nullptr;
  if (!expr.type->IsNumeric()) return ir().CreateSelect(condition, yes, no);
  return ByRows({yes, no, condition}, [&](llvm::ArrayRef<llvm::Value*> row) {
    return ir().CreateSelect(row[2], row[0], row[1]);
  });
}

llvm::Value* Generator::Precise(llvm::Value* value, bool is_precise) {
  if (!is_precise || llvm::isa<llvm::Constant>(value)) return value;
  return Operation(IrOp::kPrecise, value->getType(), value);
}

llvm::Value* Generator::EmitAssign(const Expr& expr) {
  const Expr& target = *expr.operands[0];
  if (target.type->IsObject(ObjectKind::Class::kRayQuery)) {
    if (!expr.operands[1]->Is(Kind::kConstruct)) Error("SPIR-V cannot copy a ray query");
    return llvm::UndefValue::get(Lower(expr.type));
  }
  // As in DXC, the right side comes first.
  Value value = Typed(*expr.operands[1]);
  const Place place = PlaceOf(target);
  if (expr.op != Tok::kEqual) {
    llvm::Value* old = Convert({Load(place), target.type}, value.type);
    value.ir = Convert({Arithmetic(expr.op, value.type, old, value.ir), value.type}, target.type);
  }
  Store(place, Precise(value.ir, IsPrecise(&target)));
  return value.ir;
}

llvm::Value* Generator::EmitIncrement(const Expr& expr) {
  const Place place = PlaceOf(*expr.operands[0]);
  llvm::Value* old = Load(place);
  llvm::Value* one = Convert({ir().getInt32(1), types().Get(Scalar::kInt)}, expr.type);
  llvm::Value* updated =
      Arithmetic(expr.op == Tok::kPlusPlus ? Tok::kPlus : Tok::kMinus, expr.type, old, one);
  Store(place, updated);
  return expr.is_postfix ? old : updated;
}

}  // namespace weft::hlsl
