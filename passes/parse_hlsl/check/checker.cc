// Nodes, literals and constants.

#include "passes/parse_hlsl/check/checker.h"

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/check/conversions.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {

Expr* Checker::Node(Expr::Kind kind, const Type* type, Position at,
                    llvm::ArrayRef<Expr*> operands) {
  Expr* expr = program_.arena.New(Expr{.kind = kind, .position = at, .type = type});
  expr->operands = program_.arena.Copy(operands);
  expr->is_constant = kind < Expr::Kind::kAssign;
  for (const Expr* operand : operands) {
    expr->is_constant &= operand->is_constant;
    expr->has_call |= operand->has_call;
    // The generator walks down the left of a chain of operators in a loop. Retype does not.
    const bool is_chained = kind == Expr::Kind::kBinary && operand == operands[0] &&
                            operand->Is(kind) && (operand->is_constant || !IsLiteral(type->scalar));
    expr->depth = std::max<unsigned>(expr->depth, operand->depth + (is_chained ? 0 : 1));
  }
  if (expr->depth > kMaxExpressionDepth) {
    reporter_.Fatal(at, "this expression is deeper than the limit of " +
                            llvm::Twine(kMaxExpressionDepth) + " operators");
    expr->is_constant = false;
  }
  return expr;
}

Expr* Checker::Error() { return program_.arena.New(Expr{.type = types_.Error()}); }

Expr* Checker::Error(Position at, const llvm::Twine& message) {
  reporter_.Error(at, message);
  return Error();
}

Expr* Checker::Integer(int64_t value, const Type* type, Position at) {
  Expr* expr = Node(Expr::Kind::kInteger, type, at);
  expr->integer = value;
  return expr;
}

Expr* Checker::Real(double value, Scalar scalar, Position at) {
  Expr* expr = Node(Expr::Kind::kReal, types_.Get(scalar), at);
  expr->real = value;
  return expr;
}

Expr* Checker::String(const Name* text, Position at) {
  Expr* expr = Node(Expr::Kind::kString, types_.String(), at);
  expr->text = text;
  expr->is_constant = false;
  return expr;
}

bool Checker::IsConstant(Expr* expr) { return generator_.Evaluate(*expr) != nullptr; }

Expr* Checker::Fold(Expr* expr) {
  if (!expr->is_constant || expr->operands.size() + expr->Is(Expr::Kind::kVariable) == 0 ||
      !HasScalars(expr->type) || expr->type->components() != 1) {
    return expr;
  }
  const llvm::Constant* value = generator_.Evaluate(*expr);
  if (const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(value)) {
    return Integer(IsSigned(expr->type->scalar) ? integer->getSExtValue()
                                                : static_cast<int64_t>(integer->getZExtValue()),
                   expr->type, expr->position);
  }
  if (const auto* real = llvm::dyn_cast_or_null<llvm::ConstantFP>(value)) {
    Expr* literal = Real(real->getValue().convertToDouble(), expr->type->scalar, expr->position);
    literal->type = expr->type;
    return literal;
  }
  return expr;
}

std::optional<int64_t> Checker::ConstantInteger(Expr* expr, llvm::StringRef what) {
  if (expr->is_error()) return std::nullopt;
  const Expr* folded = Fold(expr);
  if (folded->Is(Expr::Kind::kInteger)) return folded->integer;
  const bool is_integer =
      HasScalars(expr->type) && expr->type->components() == 1 && !IsFloat(expr->type->scalar);
  Error(expr->position, what + (is_integer ? " is not a constant"
                                           : " must be an integer, not " + Quoted(expr->type)));
  return std::nullopt;
}

}  // namespace weft::hlsl
