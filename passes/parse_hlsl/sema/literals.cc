#include "passes/parse_hlsl/sema/literals.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// Whether its value is one of its operands, or part of one.
bool Chooses(const Expr& expr) {
  return expr.Is(Kind::kConditional) || expr.Is(Kind::kSelect) || expr.Is(Kind::kComma) ||
         expr.Is(Kind::kSwizzle) || expr.Is(Kind::kIndex) || expr.Is(Kind::kConvert);
}

// Whether the low bits of its value depend on the high bits of its operands.
bool Divides(const Expr& expr) {
  return expr.Is(Kind::kBinary) &&
         (expr.op == Tok::kSlash || expr.op == Tok::kPercent || expr.op == Tok::kGreaterGreater);
}

// Whether its value may be outside the bits that its operands take.
bool Grows(const Expr& expr) {
  const bool is_bitwise = expr.op >= Tok::kAmp && expr.op <= Tok::kCaret;
  return expr.Is(Kind::kUnary) || (expr.Is(Kind::kBinary) && !Divides(expr) && !is_bitwise);
}

}  // namespace

bool AreLiterals(llvm::ArrayRef<Expr*> arguments) {
  return llvm::all_of(arguments, [](const Expr* argument) {
    return HasLiteralType(argument) ||
           (argument->type->IsNumeric() && argument->type->scalar == Scalar::kBool);
  });
}

Scalar IntegerHolding(Sema& sema, llvm::ArrayRef<Expr*> expressions) {
  int64_t least = 0;
  int64_t most = 0;
  bool grows = false;
  llvm::SmallVector<Expr*, 8> rest(expressions);
  while (!rest.empty()) {
    Expr* expr = rest.pop_back_val();
    if (expr->type->scalar != Scalar::kLiteralInt) continue;
    if (const Expr* number = Fold(sema, expr); number->Is(Kind::kInteger)) {
      least = std::min(least, number->integer);
      most = std::max(most, number->integer);
    } else {
      grows |= Grows(*expr);
      llvm::append_range(rest, expr->operands);
    }
  }
  if (least >= INT32_MIN && most <= INT32_MAX) return Scalar::kInt;
  return least == 0 && most <= UINT32_MAX && !grows ? Scalar::kUint : Scalar::kInt64;
}

void Retype(Sema& sema, Expr* expr, Scalar target) {
  Scalar scalar = Concrete(target);
  if (IsFloat(expr->type->scalar)) {
    if (!Chooses(*expr) && !IsFloat(target)) scalar = Scalar::kFloat;
  } else if (!Chooses(*expr) && (!IsInteger(scalar) || BitWidth(scalar) < 32 || Divides(*expr))) {
    scalar =
        IsInteger(scalar) && BitWidth(scalar) == 64 ? Scalar::kInt64 : IntegerHolding(sema, expr);
  }
  for (Expr*& operand : expr->operands) {
    if (HasLiteralType(operand)) {
      operand = Coerce(sema, operand, sema.types.WithScalar(operand->type, scalar));
    }
  }
  expr->type = sema.types.WithScalar(expr->type, scalar);
}

Expr* SelectLiteral(Sema& sema, const Type* shape, llvm::ArrayRef<Expr*> operands, Position at) {
  const Type* type = sema.types.WithScalar(
      shape, CommonScalar(operands[1]->type->scalar, operands[2]->type->scalar));
  return MakeNode(sema, Kind::kSelect, type, at,
                  {operands[0], Coerce(sema, operands[1], type), Coerce(sema, operands[2], type)});
}

Expr* KeepLiteral(Sema& sema, Expr* call, llvm::ArrayRef<Expr*> arguments) {
  const bool has_float =
      llvm::any_of(arguments, [](const Expr* argument) { return IsFloat(argument->type->scalar); });
  const Scalar literal = has_float ? Scalar::kLiteralFloat : Scalar::kLiteralInt;
  const std::optional<BuiltinSignature> signature = OnLiterals(sema.types, *call->builtin, literal);
  if (!signature || llvm::none_of(arguments, HasLiteralType)) return call;
  llvm::SmallVector<Expr*, 4> operands;
  for (const auto [argument, parameter] : llvm::zip_equal(arguments, signature->parameters)) {
    operands.push_back(Coerce(sema, argument, parameter.type));
  }
  Expr* whole = MakeNode(sema, Kind::kBuiltin, signature->result, call->position, operands);
  whole->builtin = sema.program.arena.New(*signature);
  whole->is_constant = true;
  Expr* number = Fold(sema, whole);
  if (number == whole) return call;  // only the device can compute it
  return number;
}

}  // namespace weft::hlsl
