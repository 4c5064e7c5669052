// The values of expressions, and the order in which their parts are evaluated.

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/generate/frame.h"
#include "passes/parse_hlsl/values/operators.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;
using Op = llvm::Instruction::BinaryOps;

// Whether evaluating `expr` needlessly is harmless, and costs less than a branch around it.
bool IsCheap(Frame& f, const Expr& expr, int& budget) {
  // `WaveActiveSum(1)` is made of constants too, and does not fold.
  if (f.builder.evaluator.Evaluate(expr) != nullptr) return true;
  switch (expr.kind) {
    case Kind::kVariable:
      return expr.variable->is_local() && expr.type->IsNumeric();
    case Kind::kBinary:
      if (expr.op == Tok::kSlash || expr.op == Tok::kPercent) return false;
      [[fallthrough]];
    case Kind::kSwizzle:
    case Kind::kConvert:
    case Kind::kUnary:
    case Kind::kLogical:
      return --budget >= 0 && llvm::all_of(expr.operands, [&](const Expr* operand) {
        return IsCheap(f, *operand, budget);
      });
    default:
      return false;
  }
}

bool AreCheap(Frame& f, llvm::ArrayRef<Expr*> arms) {
  int budget = 4;
  return llvm::all_of(arms, [&](const Expr* arm) { return IsCheap(f, *arm, budget); });
}

Value Typed(Frame& f, const Expr& expr) { return {Emit(f, expr), expr.type}; }

llvm::Value* EmitConvert(Frame& f, const Expr& expr) {
  const Expr& operand = *expr.operands[0];
  const Value value = Typed(f, operand);
  if (operand.type->Is(Type::Kind::kHeapElement) && expr.type->IsResource()) {
    return f.globals.HeapHandle(operand, value.ir, expr.type);
  }
  return f.builder.Convert(value, expr.type);
}

llvm::Value* EmitConstruct(Frame& f, const Expr& expr) {
  if (expr.type->IsObject(ObjectKind::Class::kHitObject) && expr.operands.empty()) {
    return llvm::Constant::getNullValue(f.builder.Lower(expr.type));
  }
  if (expr.type->IsObject(ObjectKind::Class::kRayQuery)) {
    return llvm::UndefValue::get(f.builder.Lower(expr.type));
  }
  return BuildConstruct(f.builder, expr.type, expr.operands.size(),
                        [&](size_t index) { return Typed(f, *expr.operands[index]); });
}

llvm::Value* EmitBinary(Frame& f, const Expr& expr) {
  const llvm::SmallVector<const Expr*, 8> chain = ChainOf(expr);
  llvm::Value* value = Emit(f, *chain.front()->operands[0]);
  for (const Expr* step : chain) {
    llvm::Value* right = Emit(f, *step->operands[1]);
    value = BuildBinary(f.builder, step->op, step->operands[1]->type, value, right);
  }
  return value;
}

llvm::Value* EmitSelect(Frame& f, const Expr& expr) {
  llvm::Value* condition = Emit(f, *expr.operands[0]);
  llvm::Value* yes = Emit(f, *expr.operands[1]);
  llvm::Value* no = Emit(f, *expr.operands[2]);
  if (expr.type->Is(Type::Kind::kVoid)) return nullptr;
  return BuildSelect(f.builder, expr.type, condition, yes, no);
}

llvm::Value* EmitLogical(Frame& f, const Expr& expr) {
  const bool is_and = expr.op == Tok::kAmpAmp;
  llvm::Value* left = Emit(f, *expr.operands[0]);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(left)) {
    return known->isOne() == is_and ? Emit(f, *expr.operands[1]) : left;
  }
  if (AreCheap(f, expr.operands[1])) {
    return f.ir().CreateBinOp(is_and ? Op::And : Op::Or, left, Emit(f, *expr.operands[1]));
  }
  llvm::BasicBlock* before = f.ir().GetInsertBlock();
  llvm::BasicBlock* rest = f.builder.NewBlock();
  llvm::BasicBlock* merge = f.builder.NewBlock();
  f.builder.Branch(left, is_and ? rest : merge, is_and ? merge : rest);
  f.builder.Enter(rest);
  llvm::Value* right = Emit(f, *expr.operands[1]);
  rest = f.ir().GetInsertBlock();
  f.builder.Join(merge);
  llvm::PHINode* result = f.ir().CreatePHI(left->getType(), 2);
  result->addIncoming(f.ir().getInt1(!is_and), before);
  result->addIncoming(right, rest);
  return result;
}

llvm::Value* EmitConditional(Frame& f, const Expr& expr) {
  const llvm::ArrayRef<Expr*> arms = expr.operands.drop_front();
  if (!expr.operands[0]->is_constant && expr.type->IsNumeric() && AreCheap(f, arms)) {
    return EmitSelect(f, expr);
  }
  llvm::Value* condition = Emit(f, *expr.operands[0]);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    return Emit(f, *arms[known->isOne() ? 0 : 1]);
  }
  llvm::BasicBlock* blocks[] = {f.builder.NewBlock(), f.builder.NewBlock()};
  llvm::Value* values[2] = {};
  llvm::BasicBlock* merge = f.builder.NewBlock();
  f.builder.Branch(condition, blocks[0], blocks[1]);
  for (const int arm : {0, 1}) {
    f.builder.Enter(blocks[arm]);
    values[arm] = Emit(f, *arms[arm]);
    blocks[arm] = f.ir().GetInsertBlock();
    f.builder.Jump(merge);
  }
  f.builder.Enter(merge);
  if (expr.type->Is(Type::Kind::kVoid)) return nullptr;
  llvm::PHINode* result = f.ir().CreatePHI(f.builder.Lower(expr.type), 2);
  for (const int arm : {0, 1}) result->addIncoming(values[arm], blocks[arm]);
  return f.builder.Relax(result, expr.type);
}

// Gives what the place then holds: a bit-field keeps only some of the bits.
llvm::Value* Write(Builder& b, const Expr& target, const Place& place, llvm::Value* value) {
  Store(b, place, b.Precise(value, IsPrecise(target)));
  if (place.bits == nullptr) return value;
  return b.ExtractBits(b.InsertBits(b.Integer(0, place.type), *place.bits, value), *place.bits);
}

Update EmitAssign(Frame& f, const Expr& expr) {
  const Expr& target = *expr.operands[0];
  // As in DXC, the right side comes first.
  Value value = Typed(f, *expr.operands[1]);
  const Place place = PlaceOf(f, target);
  if (expr.op != Tok::kEqual) {
    llvm::Value* old = f.builder.Convert({Load(f.builder, place), target.type}, value.type);
    value.ir = f.builder.Convert(
        {BuildBinary(f.builder, expr.op, value.type, old, value.ir), value.type}, target.type);
  }
  return {place, Write(f.builder, target, place, value.ir)};
}

Update EmitIncrement(Frame& f, const Expr& expr) {
  const Place place = PlaceOf(f, *expr.operands[0]);
  llvm::Value* old = Load(f.builder, place);
  llvm::Value* one =
      f.builder.Convert({f.ir().getInt32(1), f.builder.types().Get(Scalar::kInt)}, expr.type);
  llvm::Value* updated = BuildBinary(
      f.builder, expr.op == Tok::kPlusPlus ? Tok::kPlus : Tok::kMinus, expr.type, old, one);
  updated = Write(f.builder, *expr.operands[0], place, updated);
  return {place, expr.is_postfix ? old : updated};
}

llvm::Value* EmitByKind(Frame& f, const Expr& expr) {
  switch (expr.kind) {
    case Kind::kError:
      return nullptr;
    case Kind::kInteger:
      return f.builder.Integer(expr.integer, expr.type);
    case Kind::kReal:
      return llvm::ConstantFP::get(f.builder.Lower(expr.type), expr.real);
    case Kind::kString:
      return f.builder.ConstantGlobal(
          llvm::ConstantDataArray::getString(f.ir().getContext(), expr.text->text));
    case Kind::kHeapElement:
      return Index(f, *expr.operands[0]);
    case Kind::kConvert:
      return EmitConvert(f, expr);
    case Kind::kConstruct:
      return EmitConstruct(f, expr);
    case Kind::kUnary:
      return BuildUnary(f.builder, expr.op, Typed(f, *expr.operands[0]));
    case Kind::kBinary:
      return EmitBinary(f, expr);
    case Kind::kLogical:
      return EmitLogical(f, expr);
    case Kind::kConditional:
      return EmitConditional(f, expr);
    case Kind::kSelect:
      return EmitSelect(f, expr);
    case Kind::kAssign:
    case Kind::kIncrement:
      return EmitUpdate(f, expr).value;
    case Kind::kComma:
      for (const Expr* operand : expr.operands.drop_back()) Emit(f, *operand);
      return Emit(f, *expr.operands.back());
    case Kind::kCall:
      return EmitCall(f, expr);
    case Kind::kBuiltin:
      if (expr.builtin->result_kind == BuiltinSignature::Result::kValue) {
        return EmitBuiltinCall(f, expr);
      }
      return f.builder.Relax(Load(f.builder, PlaceOf(f, expr)), expr.type);
    default:
      return Load(f.builder, PlaceOf(f, expr));
  }
}

}  // namespace

Update EmitUpdate(Frame& f, const Expr& expr) {
  return expr.Is(Kind::kAssign) ? EmitAssign(f, expr) : EmitIncrement(f, expr);
}

llvm::Value* Emit(Frame& f, const Expr& expr) {
  llvm::Value* value = EmitByKind(f, expr);
  if (value != nullptr && (expr.type->modifiers & kCoherent) != 0 && expr.type->IsResource()) {
    f.globals.coherent_handles.emplace_back(value);
  }
  return value;
}

}  // namespace weft::hlsl
