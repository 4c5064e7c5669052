// The types of operators' operands and results.

#include "passes/parse_hlsl/check/checker.h"
#include "passes/parse_hlsl/check/conversions.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

bool IsShift(Tok op) { return op == Tok::kLessLess || op == Tok::kGreaterGreater; }
bool IsBitwise(Tok op) { return op >= Tok::kAmp && op <= Tok::kCaret; }
bool IsComparison(Tok op) { return op >= Tok::kLess && op <= Tok::kExclaimEqual; }
bool IsLogical(Tok op) { return op == Tok::kAmpAmp || op == Tok::kPipePipe; }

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

}  // namespace

// A call of the first operand's operator, or null if it has none.
Expr* Checker::Overloaded(const llvm::Twine& name, llvm::ArrayRef<Expr*> operands, Position at) {
  const Type* type = Contents(operands[0])->type;
  if (!type->Is(Type::Kind::kStruct)) return nullptr;
  const Callee callee = Method(operands[0], program_.names.Get(name.str())->text, at);
  return callee.overloads.empty() ? nullptr : Call(callee, operands.drop_front());
}

Expr* Checker::Unary(Tok op, Expr* operand, Position at) {
  if (operand->is_error()) return operand;
  if (Expr* call = Overloaded("operator" + Spelling(op), operand, at)) return call;
  if (op == Tok::kExclaim && operand->type->IsObject(ObjectKind::Class::kPointer)) {
    operand = Condition(operand);
  }
  const Type* type = operand->type;
  if (!HasScalars(type) || (op == Tok::kTilde && IsFloat(type->scalar))) {
    return Error(at, "'" + Spelling(op) + "' cannot be applied to " + Quoted(type));
  }
  Scalar scalar = type->scalar == Scalar::kBool ? Scalar::kInt : type->scalar;
  if (op == Tok::kExclaim) scalar = Scalar::kBool;
  operand = Coerce(operand, types_.WithScalar(type, scalar));
  if (op == Tok::kPlus) return operand;
  if (op == Tok::kMinus && operand->Is(Kind::kReal) && operand->type->Is(Type::Kind::kScalar)) {
    return Real(-operand->real, scalar, at);
  }
  Expr* expr = Node(Kind::kUnary, operand->type, at, operand);
  expr->op = op;
  return expr;
}

Expr* Checker::Increment(Tok op, Expr* operand, bool is_postfix, Position at) {
  if (operand->is_error()) return operand;
  llvm::SmallVector<Expr*, 2> operands = {operand};
  if (is_postfix && !operand->type->IsNumeric()) {
    operands.push_back(Integer(0, types_.Get(Scalar::kInt), at));
  }
  if (Expr* call = Overloaded("operator" + Spelling(op), operands, at)) return call;
  if (!operand->type->IsNumeric() || operand->type->scalar == Scalar::kBool) {
    return Error(at, "'" + Spelling(op) + "' cannot be applied to " + Quoted(operand->type));
  }
  if (!MarkWritten(operand, op == Tok::kPlusPlus ? "increment" : "decrement")) return Error();
  Expr* expr = Node(Kind::kIncrement, operand->type, at, operand);
  expr->op = op;
  expr->is_postfix = is_postfix;
  expr->has_call = true;
  if (!is_postfix) expr->category = Expr::Category::kWritable;
  return expr;
}

// The type to which both operands convert, or null after an error.
const Type* Checker::OperandType(Tok op, const Expr* left, const Expr* right, Position at) {
  const bool takes_integers = IsShift(op) || IsBitwise(op);
  const Type* shape = nullptr;
  if (HasScalars(left->type) && HasScalars(right->type) &&
      !(takes_integers && (IsFloat(left->type->scalar) || IsFloat(right->type->scalar)))) {
    shape = CommonShape(left->type, right->type);
  }
  if (shape == nullptr) {
    Error(at, "'" + Spelling(op) + "' cannot be applied to " + Quoted(left->type) + " and " +
                  Quoted(right->type));
    return nullptr;
  }
  return types_.WithScalar(shape, OperandScalar(op, left->type->scalar, right->type->scalar));
}

Expr* Checker::Operand(Expr* expr, const Type* type) {
  if (expr->type->components() > type->components()) WarnOfLoss(expr, type);
  return Coerce(expr, type);
}

Expr* Checker::Logical(Tok op, Expr* left, Expr* right, Position at) {
  if (left->type->components() != 1 || right->type->components() != 1) {
    return Error(at, "the operands of '" + Spelling(op) + "' must be scalars in HLSL 2021; for " +
                         Quoted(left->type->components() != 1 ? left->type : right->type) +
                         ", use " + (op == Tok::kAmpAmp ? "and()" : "or()"));
  }
  left = Condition(left);
  right = Condition(right);
  if (left->is_error() || right->is_error()) return Error();
  Expr* expr = Node(Kind::kLogical, left->type, at, {left, right});
  expr->op = op;
  return expr;
}

Expr* Checker::Binary(Tok op, Expr* left, Expr* right, Position at) {
  if (left->is_error() || right->is_error()) return Error();
  if (!left->type->IsNumeric()) {
    if (Expr* call = Overloaded("operator" + Spelling(op), {left, right}, at)) return call;
  }
  if (IsLogical(op) && program_.options.hlsl_version >= 2021) return Logical(op, left, right, at);
  const Type* type = OperandType(op, left, right, at);
  if (type == nullptr) return Error();
  if (IsComparison(op) && !(left->is_constant && right->is_constant)) {
    type = types_.WithScalar(type, Concrete(type->scalar));
  }
  Expr* expr = Node(Kind::kBinary, IsComparison(op) ? types_.WithScalar(type, Scalar::kBool) : type,
                    at, {Operand(left, type), Operand(right, type)});
  expr->op = op;
  // Before HLSL 2021 these evaluate both sides, by component.
  if (IsLogical(op)) expr->op = op == Tok::kAmpAmp ? Tok::kAmp : Tok::kPipe;
  return expr;
}

Expr* Checker::Assign(Tok op, Expr* target, Expr* value, Position at) {
  if (target->is_error() || value->is_error()) return Error();
  if (op != Tok::kEqual && !target->type->IsNumeric()) {
    if (Expr* call = Overloaded("operator" + Spelling(op) + "=", {target, value}, at)) return call;
  }
  if (!MarkWritten(target, "assign to")) return Error();
  const Type* type = target->type;
  if (op == Tok::kEqual) {
    value = Convert(value, type);
  } else if (const Type* common = OperandType(op, target, value, at)) {
    value = Convert(value->type->Is(Type::Kind::kEnum) ? Coerce(value, common) : value,
                    types_.WithScalar(type, common->scalar));
  } else {
    return Error();
  }
  if (value->is_error()) return value;
  Expr* expr = Node(Kind::kAssign, type, at, {target, value});
  expr->op = op;
  expr->has_call = true;
  expr->category = Expr::Category::kWritable;
  return expr;
}

Expr* Checker::Conditional(Expr* condition, Expr* yes, Expr* no, Position at) {
  if (condition->is_error() || yes->is_error() || no->is_error()) return Error();
  const bool short_circuits = program_.options.hlsl_version >= 2021;
  // After HLSL 2021, DXC chooses between scalars by a vector's first component.
  if (program_.options.hlsl_version > 2021 && condition->type->Is(Type::Kind::kVector) &&
      yes->type->Is(Type::Kind::kScalar) && no->type->Is(Type::Kind::kScalar)) {
    condition = Convert(condition, types_.Get(Scalar::kBool));
  }
  const bool by_component = condition->type->IsNumeric() && condition->type->components() > 1;
  if (by_component && short_circuits) {
    return Error(at, "the condition of '?:' must be a scalar in HLSL 2021; for " +
                         Quoted(condition->type) + ", use select()");
  }
  const Type* type = yes->type;
  if (type->plain != no->type->plain && HasScalars(type) && HasScalars(no->type)) {
    type = CommonShape(type, no->type);
    if (type != nullptr) {
      type = types_.WithScalar(type, CommonScalar(yes->type->scalar, no->type->scalar));
    }
  } else if (!ConvertsImplicitly(no->type, type, 2021)) {
    type = ConvertsImplicitly(type, no->type, 2021) ? no->type : nullptr;
  }
  if (type != nullptr && by_component) {
    const Type* shape = HasScalars(type) ? CommonShape(condition->type, type) : nullptr;
    type = shape != nullptr ? types_.WithScalar(shape, type->scalar) : nullptr;
  }
  if (type == nullptr || type->Is(Type::Kind::kString) ||
      (type->Is(Type::Kind::kArray) && type->count == 0)) {
    return Error(at,
                 "'?:' cannot choose between " + Quoted(yes->type) + " and " + Quoted(no->type));
  }
  condition = by_component ? Operand(condition, types_.WithScalar(type, Scalar::kBool))
                           : Condition(condition);
  if (condition->is_error()) return condition;
  return Node(short_circuits ? Kind::kConditional : Kind::kSelect, type, at,
              {condition, Operand(yes, type), Operand(no, type)});
}

Expr* Checker::Comma(llvm::ArrayRef<Expr*> operands, Position at) {
  llvm::SmallVector<Expr*, 4> settled;
  for (Expr* operand : operands) {
    if (operand->is_error()) return operand;
    settled.push_back(Settle(operand));
  }
  return Node(Kind::kComma, settled.back()->type, at, settled);
}

}  // namespace weft::hlsl
