#include "passes/parse_hlsl/sema/nodes.h"

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/lex/number.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/types/layout.h"

namespace weft::hlsl {
namespace {

// After HLSL 2021 there are no literal types: a number has the first type that holds it, as in C.
Scalar ConformingScalarOf(const Number& number) {
  if (number.is_float) return Scalar::kFloat;
  if (number.integer <= INT32_MAX) return Scalar::kInt;
  if (number.integer <= UINT32_MAX && !number.is_decimal) return Scalar::kUint;
  return number.integer <= INT64_MAX ? Scalar::kInt64 : Scalar::kUint64;
}

Scalar ScalarOf(const Number& number, const Options& options) {
  const bool is_wide = number.integer > UINT32_MAX;
  const bool conforms = options.hlsl_version > 2021;
  // Until HLSL 202x `long` is `int`. DXC also cuts a number that is too wide for that.
  const bool is_word = !conforms && !number.is_long_long && !is_wide;
  switch (number.suffix) {
    case Number::Suffix::kUnsigned:
      return is_wide ? Scalar::kUint64 : Scalar::kUint;
    case Number::Suffix::kLong:
      if (number.is_float) return Scalar::kDouble;
      if (is_word) return number.is_decimal ? Scalar::kInt : Scalar::kUint;
      return Scalar::kInt64;
    case Number::Suffix::kUnsignedLong:
      return is_word ? Scalar::kUint : Scalar::kUint64;
    case Number::Suffix::kHalf:
      if (options.enable_16bit_types) return Scalar::kFloat16;
      return conforms ? Scalar::kHalf : Scalar::kFloat;
    case Number::Suffix::kFloat:
      return Scalar::kFloat;
    default:
      if (conforms) return ConformingScalarOf(number);
      return number.is_float ? Scalar::kLiteralFloat : Scalar::kLiteralInt;
  }
}

}  // namespace

Expr* MakeNode(Sema& sema, Expr::Kind kind, const Type* type, Position at,
               llvm::ArrayRef<Expr*> operands) {
  Expr* expr = sema.program.arena.New(Expr{.kind = kind, .position = at, .type = type});
  expr->operands = sema.program.arena.Copy(operands);
  if (!operands.empty()) expr->range = {operands.front()->range.begin, operands.back()->range.end};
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
    sema.reporter.Fatal(at, "this expression is deeper than the limit of " +
                                llvm::Twine(kMaxExpressionDepth) + " operators");
    expr->is_constant = false;
  }
  return expr;
}

Expr* MakeError(Sema& sema) { return sema.program.arena.New(Expr{.type = sema.types.Error()}); }

Expr* MakeError(Sema& sema, Position at, const llvm::Twine& message) {
  sema.reporter.Error(at, message);
  return MakeError(sema);
}

Expr* MakeInteger(Sema& sema, int64_t value, const Type* type, Position at) {
  Expr* expr = MakeNode(sema, Expr::Kind::kInteger, type, at);
  expr->integer = value;
  return expr;
}

Expr* MakeReal(Sema& sema, double value, Scalar scalar, Position at) {
  Expr* expr = MakeNode(sema, Expr::Kind::kReal, sema.types.Get(scalar), at);
  expr->real = value;
  return expr;
}

Expr* MakeString(Sema& sema, const Name* text, Position at) {
  Expr* expr = MakeNode(sema, Expr::Kind::kString, sema.types.String(), at);
  expr->text = text;
  expr->is_constant = false;
  return expr;
}

Expr* MakeNumber(Sema& sema, llvm::StringRef spelling, Position at) {
  const std::optional<Number> number = ParseNumber(spelling);
  if (!number) return MakeError(sema, at, "'" + spelling + "' is not a number");
  const Scalar scalar = ScalarOf(*number, sema.program.options);
  if (number->is_float) {
    Expr* real = MakeReal(sema, number->real, scalar, at);
    DiagnoseNumber(sema.diagnoser, spelling, *real);
    return real;
  }
  return MakeInteger(sema, static_cast<int64_t>(number->integer), sema.types.Get(scalar), at);
}

Expr* MakeSizeof(Sema& sema, const Type* type, Position at) {
  if (!RequireValueType(sema, type, at)) return MakeError(sema);
  if (HoldsResources(type)) return MakeError(sema, at, Quoted(type) + " has no size");
  return MakeInteger(sema, static_cast<int64_t>(ExtentOf(type).size), sema.types.Get(Scalar::kUint),
                     at);
}

bool IsConstant(Sema& sema, Expr* expr) { return sema.evaluator.Evaluate(*expr) != nullptr; }

Expr* Fold(Sema& sema, Expr* expr) {
  const bool is_literal = expr->Is(Expr::Kind::kInteger) || expr->Is(Expr::Kind::kReal);
  if (!expr->is_constant || is_literal || !HasScalars(expr->type) ||
      expr->type->components() != 1) {
    return expr;
  }
  const llvm::Constant* value = sema.evaluator.Evaluate(*expr);
  if (value == nullptr) return expr;
  const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value);
  Expr* literal = MakeNode(sema, integer != nullptr ? Expr::Kind::kInteger : Expr::Kind::kReal,
                           expr->type, expr->position);
  literal->range = expr->range;
  if (integer == nullptr) {
    literal->real = llvm::cast<llvm::ConstantFP>(value)->getValue().convertToDouble();
  } else {
    literal->integer = IsSigned(expr->type->scalar) ? integer->getSExtValue()
                                                    : static_cast<int64_t>(integer->getZExtValue());
  }
  return literal;
}

std::optional<int64_t> ConstantInteger(Sema& sema, Expr* expr, llvm::StringRef what) {
  if (expr->is_error()) return std::nullopt;
  const Expr* folded = Fold(sema, expr);
  if (folded->Is(Expr::Kind::kInteger)) return folded->integer;
  const bool is_integer =
      HasScalars(expr->type) && expr->type->components() == 1 && !IsFloat(expr->type->scalar);
  MakeError(sema, expr->position,
            what + (is_integer ? " is not a constant"
                               : " must be an integer, not " + Quoted(expr->type)));
  return std::nullopt;
}

}  // namespace weft::hlsl
