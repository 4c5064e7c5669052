#include "passes/parse_hlsl/sema/operators.h"

#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/calls.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/literals.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

bool IsShift(Tok op) { return op == Tok::kLessLess || op == Tok::kGreaterGreater; }
bool IsBitwise(Tok op) { return op >= Tok::kAmp && op <= Tok::kCaret; }
bool IsComparison(Tok op) { return op >= Tok::kLess && op <= Tok::kExclaimEqual; }
bool IsLogical(Tok op) { return op == Tok::kAmpAmp || op == Tok::kPipePipe; }

bool IsUnscopedEnum(const Type* type) {
  return type->Is(Type::Kind::kEnum) && !AsUserRecord(type)->is_scoped;
}

// As in DXC, an enum that is unsigned only because of its values is an `int` beside other types.
Scalar ScalarAmongOthers(const Type* type) {
  const bool follows_values = type->Is(Type::Kind::kEnum) && AsUserRecord(type)->follows_values;
  return follows_values && type->scalar == Scalar::kUint ? Scalar::kInt : type->scalar;
}

// The scalar type in which `op` works.
Scalar OperandScalar(Tok op, Scalar left, Scalar right) {
  if (IsLogical(op)) return Scalar::kBool;
  Scalar scalar = CommonScalar(left, right);
  if (IsShift(op)) {
    scalar = left;
    if (IsLiteral(left) && !IsLiteral(right)) {
      scalar = right == Scalar::kUint ? Scalar::kUint : Scalar::kInt;
    }
  }
  const bool keeps_bool = IsBitwise(op) || op == Tok::kEqualEqual || op == Tok::kExclaimEqual;
  return scalar == Scalar::kBool && !keeps_bool ? Scalar::kInt : scalar;
}

// The operators of this name that are no methods, as HLSL 202y has them for the user's types.
Callee FindFreeOperator(Sema& sema, const llvm::Twine& name, llvm::ArrayRef<Expr*> operands,
                        Position at) {
  if (sema.program.options.hlsl_version < kHlsl202y ||
      llvm::none_of(operands, [&](Expr* it) { return AsUserRecord(Contents(sema, it)->type); })) {
    return {};
  }
  const Name* word = sema.program.names.Get(name.str());
  Callee callee = {.name = word->text, .position = at};
  callee.overloads = sema.symbols.Find(EnclosingNamespace(sema.scope), word);
  AddAssociated(sema, callee, operands);
  return callee;
}

// A call of the first operand's method, or else of a function; null if neither is meant.
Expr* Overloaded(Sema& sema, const llvm::Twine& name, llvm::ArrayRef<Expr*> operands, Position at) {
  const Callee function = FindFreeOperator(sema, name, operands, at);
  Callee method;
  if (Contents(sema, operands[0])->type->Is(Type::Kind::kStruct)) {
    method = FindMethod(sema, operands[0], sema.program.names.Get(name.str())->text, at);
  }
  const bool calls_function = !function.empty() && CanCall(sema, function, operands) &&
                              !CanCall(sema, method, operands.drop_front());
  if (calls_function) return CheckCall(sema, function, operands);
  return method.overloads.empty() ? nullptr : CheckCall(sema, method, operands.drop_front());
}

// The type to which both operands convert, or null after an error.
const Type* OperandType(Sema& sema, Tok op, const Expr* left, const Expr* right, Position at) {
  const bool takes_integers = IsShift(op) || IsBitwise(op);
  const Type* shape = nullptr;
  if (HasScalars(left->type) && HasScalars(right->type) &&
      !(takes_integers && (IsFloat(left->type->scalar) || IsFloat(right->type->scalar)))) {
    shape = CommonShape(left->type, right->type);
  }
  if (shape == nullptr) {
    MakeError(sema, at,
              "'" + Spelling(op) + "' cannot be applied to " + Quoted(left->type) + " and " +
                  Quoted(right->type));
    return nullptr;
  }
  // As in DXC, `A | B` of one enum is of that enum.
  if (IsUnscopedEnum(left->type) && left->type->plain == right->type->plain && !IsLogical(op)) {
    return left->type->plain;
  }
  const Scalar first = IsShift(op) ? left->type->scalar : ScalarAmongOthers(left->type);
  return sema.types.WithScalar(shape, OperandScalar(op, first, ScalarAmongOthers(right->type)));
}

Expr* Operand(Sema& sema, Expr* expr, const Type* type) {
  if (expr->type->components() > type->components()) WarnOfLoss(sema, expr, type);
  return Coerce(sema, expr, type);
}

Expr* CheckLogical(Sema& sema, Tok op, Expr* left, Expr* right, Position at) {
  if (left->type->components() != 1 || right->type->components() != 1) {
    return MakeError(sema, at,
                     "the operands of '" + Spelling(op) + "' must be scalars in HLSL 2021; for " +
                         Quoted(left->type->components() != 1 ? left->type : right->type) +
                         ", use " + (op == Tok::kAmpAmp ? "and()" : "or()"));
  }
  left = Condition(sema, left);
  right = Condition(sema, right);
  if (left->is_error() || right->is_error()) return MakeError(sema);
  Expr* expr = MakeNode(sema, Kind::kLogical, left->type, at, {left, right});
  expr->op = op;
  return expr;
}

}  // namespace

Expr* CheckUnary(Sema& sema, Tok op, Expr* operand, Position at) {
  if (operand->is_error()) return operand;
  if (Expr* call = Overloaded(sema, "operator" + Spelling(op), operand, at)) return call;
  if (op == Tok::kExclaim && operand->type->IsObject(ObjectKind::Class::kPointer)) {
    operand = Condition(sema, operand);
  }
  const Type* type = operand->type;
  if (!HasScalars(type) || (op == Tok::kTilde && IsFloat(type->scalar))) {
    return MakeError(sema, at, "'" + Spelling(op) + "' cannot be applied to " + Quoted(type));
  }
  Scalar scalar = type->scalar == Scalar::kBool ? Scalar::kInt : type->scalar;
  if (op == Tok::kExclaim) scalar = Scalar::kBool;
  if (op == Tok::kExclaim || !IsUnscopedEnum(type)) {
    operand = Coerce(sema, operand, sema.types.WithScalar(type, scalar));
  }
  operand->has_plus |= op == Tok::kPlus;
  if (op == Tok::kPlus) return operand;
  if (op == Tok::kMinus && operand->Is(Kind::kReal) && operand->type->Is(Type::Kind::kScalar)) {
    return MakeReal(sema, -operand->real, scalar, at);
  }
  Expr* expr = MakeNode(sema, Kind::kUnary, operand->type, at, operand);
  expr->op = op;
  return expr;
}

Expr* CheckIncrement(Sema& sema, Tok op, Expr* operand, bool is_postfix, Position at) {
  if (operand->is_error()) return operand;
  llvm::SmallVector<Expr*, 2> operands = {operand};
  if (is_postfix && !operand->type->IsNumeric()) {
    operands.push_back(MakeInteger(sema, 0, sema.types.Get(Scalar::kInt), at));
  }
  if (Expr* call = Overloaded(sema, "operator" + Spelling(op), operands, at)) return call;
  if (!operand->type->IsNumeric() || operand->type->scalar == Scalar::kBool) {
    return MakeError(sema, at,
                     "'" + Spelling(op) + "' cannot be applied to " + Quoted(operand->type));
  }
  if (!MarkWritten(sema, operand, op == Tok::kPlusPlus ? "increment" : "decrement"))
    return MakeError(sema);
  Expr* expr = MakeNode(sema, Kind::kIncrement, operand->type, at, operand);
  expr->op = op;
  expr->is_postfix = is_postfix;
  expr->has_call = true;
  if (!is_postfix) expr->category = Expr::Category::kWritable;
  return expr;
}

Expr* CheckBinary(Sema& sema, Tok op, Expr* left, Expr* right, Position at) {
  if (left->is_error() || right->is_error()) return MakeError(sema);
  if (!left->type->IsNumeric() || !right->type->IsNumeric()) {
    if (Expr* call = Overloaded(sema, "operator" + Spelling(op), {left, right}, at)) return call;
  }
  DiagnoseOperator(sema.diagnoser, op, *left, *right, at);
  if (IsLogical(op) && sema.program.options.hlsl_version >= 2021)
    return CheckLogical(sema, op, left, right, at);
  const Type* type = OperandType(sema, op, left, right, at);
  if (type == nullptr) return MakeError(sema);
  if (IsComparison(op) && !(left->is_constant && right->is_constant)) {
    type = sema.types.WithScalar(type, type->scalar == Scalar::kLiteralInt
                                           ? IntegerHolding(sema, {left, right})
                                           : Concrete(type->scalar));
  }
  Expr* expr = MakeNode(sema, Kind::kBinary,
                        IsComparison(op) ? sema.types.WithScalar(type, Scalar::kBool) : type, at,
                        {Operand(sema, left, type), Operand(sema, right, type)});
  expr->op = op;
  // Before HLSL 2021 these evaluate both sides, by component.
  if (IsLogical(op)) expr->op = op == Tok::kAmpAmp ? Tok::kAmp : Tok::kPipe;
  // As in C, `a & b` is an int, though it is computed on the bools.
  if (IsBitwise(op) && type->scalar == Scalar::kBool)
    return Convert(sema, expr, sema.types.WithScalar(type, Scalar::kInt));
  return expr;
}

Expr* CheckAssign(Sema& sema, Tok op, Expr* target, Expr* value, Position at) {
  if (target->is_error() || value->is_error()) return MakeError(sema);
  if (op != Tok::kEqual && (!target->type->IsNumeric() || !value->type->IsNumeric())) {
    if (Expr* call = Overloaded(sema, "operator" + Spelling(op) + "=", {target, value}, at))
      return call;
  }
  if (!MarkWritten(sema, target, "assign to")) return MakeError(sema);
  DiagnoseAssignment(sema.diagnoser, op, *target, *value, at);
  const Type* type = target->type;
  if (op == Tok::kEqual) {
    value = Convert(sema, value, type);
    const Expr& root = RootOf(*target);
    if (root.Is(Kind::kVariable) && root.variable->reads != 0) --root.variable->reads;
  } else if (const Type* common = OperandType(sema, op, target, value, at)) {
    if (Narrows(value->type->scalar, type->scalar) && value->type->IsNumeric()) {
      // A shift's count loses nothing that matters.
      if (IsShift(op))
        value = Coerce(sema, value, sema.types.WithScalar(value->type, common->scalar));
      if (value->type->components() <= type->components()) WarnOfLoss(sema, value, type);
    }
    value = Convert(sema, value->type->Is(Type::Kind::kEnum) ? Coerce(sema, value, common) : value,
                    sema.types.WithScalar(type, common->scalar));
  } else {
    return MakeError(sema);
  }
  if (value->is_error()) return value;
  Expr* expr = MakeNode(sema, Kind::kAssign, type, at, {target, value});
  expr->op = op;
  expr->has_call = true;
  expr->category = Expr::Category::kWritable;
  return expr;
}

Expr* CheckConditional(Sema& sema, Expr* condition, Expr* yes, Expr* no, Position at) {
  if (condition->is_error() || yes->is_error() || no->is_error()) return MakeError(sema);
  DiagnoseChoice(sema.diagnoser, *condition, *yes, at);
  const bool short_circuits = sema.program.options.hlsl_version >= 2021;
  // After HLSL 2021, DXC chooses between scalars by a vector's first component.
  if (sema.program.options.hlsl_version > 2021 && condition->type->Is(Type::Kind::kVector) &&
      yes->type->Is(Type::Kind::kScalar) && no->type->Is(Type::Kind::kScalar)) {
    condition = Convert(sema, condition, sema.types.Get(Scalar::kBool));
  }
  const bool by_component = condition->type->IsNumeric() && condition->type->components() > 1;
  if (by_component && short_circuits) {
    return MakeError(sema, at,
                     "the condition of '?:' must be a scalar in HLSL 2021; for " +
                         Quoted(condition->type) + ", use select()");
  }
  const Type* type = yes->type;
  if (type->plain != no->type->plain && HasScalars(type) && HasScalars(no->type)) {
    type = CommonShape(type, no->type);
    if (type != nullptr) {
      type = sema.types.WithScalar(type, CommonScalar(yes->type->scalar, no->type->scalar));
    }
  } else if (!ConvertsImplicitly(no->type, type, 2021)) {
    type = ConvertsImplicitly(type, no->type, 2021) ? no->type : nullptr;
  }
  if (type != nullptr && by_component) {
    const Type* shape = HasScalars(type) ? CommonShape(condition->type, type) : nullptr;
    type = shape != nullptr ? sema.types.WithScalar(shape, type->scalar) : nullptr;
  }
  if (type == nullptr || type->Is(Type::Kind::kString) || (type->IsUnbounded())) {
    return MakeError(
        sema, at, "'?:' cannot choose between " + Quoted(yes->type) + " and " + Quoted(no->type));
  }
  condition = by_component ? Operand(sema, condition, sema.types.WithScalar(type, Scalar::kBool))
                           : Condition(sema, condition);
  if (condition->is_error()) return condition;
  return MakeNode(sema, short_circuits ? Kind::kConditional : Kind::kSelect, type, at,
                  {condition, Operand(sema, yes, type), Operand(sema, no, type)});
}

Expr* CheckComma(Sema& sema, llvm::ArrayRef<Expr*> operands, Position at) {
  if (llvm::any_of(operands, std::mem_fn(&Expr::is_error))) return MakeError(sema);
  llvm::SmallVector<Expr*, 4> list = {operands.front()};
  for (Expr* next : operands.drop_front()) {
    if (Expr* call = Overloaded(sema, "operator,", {list.back(), next}, at)) {
      if (call->is_error()) return call;
      list.back() = call;
    } else {
      list.back() = Settle(sema, list.back());
      list.push_back(next);
    }
  }
  return list.size() == 1 ? list.front()
                          : MakeNode(sema, Kind::kComma, list.back()->type, at, list);
}

}  // namespace weft::hlsl
