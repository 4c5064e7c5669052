#include "passes/parse_hlsl/sema/coercions.h"

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/calls.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/literals.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// Checks the operands of a list against a type with objects in it, leaf by leaf.
bool MatchObjects(Sema& sema, const Type* type, llvm::MutableArrayRef<Expr*> operands) {
  llvm::SmallVector<const Type*> wanted;
  AppendLeafTypes(type, wanted);
  llvm::ArrayRef<const Type*> rest = wanted;
  for (Expr*& operand : operands) {
    if (operand->type->Is(Type::Kind::kHeapElement)) operand = Convert(sema, operand, rest.front());
    if (operand->is_error()) return false;
    llvm::SmallVector<const Type*> given;
    AppendLeafTypes(operand->type, given);
    for (const Type* from : given) {
      const Type* to = rest.consume_front();
      if (from->plain == to->plain || (HasScalars(from) && HasScalars(to))) continue;
      MakeError(sema, operand->position,
                "cannot initialize " + Quoted(to) + " with " + Quoted(from));
      return false;
    }
  }
  return true;
}

}  // namespace

// Converts, given that the types allow it.
Expr* Coerce(Sema& sema, Expr* expr, const Type* to) {
  if (!to->Is(Type::Kind::kObject)) expr = Contents(sema, expr);
  if (HasLiteralType(expr) && !expr->is_constant) {
    const bool keeps_literal = to->IsNumeric() && IsLiteral(to->scalar);
    if (!keeps_literal) Retype(sema, expr, HasScalars(to) ? to->scalar : expr->type->scalar);
  }
  // Only a node of a coherent type tells the generator that a resource must be coherent.
  const bool gains_coherence = IsCoherent(to) && !IsCoherent(expr->type) && to->IsResource();
  if (expr->type->plain == to->plain && !gains_coherence) return expr;
  if (DerivesFrom(expr->type, to)) return ToBase(sema, expr, to);
  // Most conversions are of literals.
  if (to->Is(Type::Kind::kScalar) && IsFloat(to->scalar) && HasLiteralType(expr)) {
    if (expr->Is(Kind::kReal)) {
      Expr* literal = sema.program.arena.New(*expr);
      literal->type = to->plain;
      return literal;
    }
  }
  return MakeNode(sema, Kind::kConvert, to, expr->position, expr);
}

Expr* Settle(Sema& sema, Expr* expr) {
  if (!HasLiteralType(expr)) return expr;
  return Coerce(sema, expr, sema.types.WithScalar(expr->type, Concrete(expr->type->scalar)));
}

void WarnOfLoss(Sema& sema, const Expr* expr, const Type* to) {
  const Type* from = expr->type;
  if (!from->IsNumeric() || !to->IsNumeric() || sema.reporter.IsSilenced("conversion")) return;
  if (from->components() > to->components()) {
    sema.reporter.Warning(expr->position, "conversion",
                          "implicit truncation of " + Quoted(from) + " to " + Quoted(to));
  } else if (!expr->is_constant && Narrows(from->scalar, to->scalar)) {
    sema.reporter.Warning(expr->position, "conversion",
                          "conversion from " + Quoted(from) + " to the smaller type " + Quoted(to) +
                              " may lose data");
  }
}

Expr* Convert(Sema& sema, Expr* expr, const Type* to) {
  DiagnoseImplicitConversion(sema.diagnoser, *expr, to);
  if (expr->type->plain == to->plain) return expr;
  if (expr->is_error() || to->Is(Type::Kind::kError)) return MakeError(sema);
  const bool is_unbounded = to->IsUnbounded();
  if (is_unbounded || !ConvertsImplicitly(expr->type, to, sema.program.options.hlsl_version)) {
    return MakeError(
        sema, expr->position,
        "cannot convert " + Quoted(expr->type) + " to " + Quoted(to) +
            (ConvertsExplicitly(expr->type, to) && !to->Is(Type::Kind::kVoid) ? " without a cast"
                                                                              : ""));
  }
  WarnOfLoss(sema, expr, to);
  return Coerce(sema, expr, to);
}

Expr* Cast(Sema& sema, Expr* expr, const Type* to, Position at) {
  if (expr->is_error() || to->Is(Type::Kind::kError)) return MakeError(sema);
  if (!ConvertsExplicitly(expr->type, to)) {
    return MakeError(sema, at, "cannot cast " + Quoted(expr->type) + " to " + Quoted(to));
  }
  if (expr->type->IsNumeric() &&
      Contains(to, [](const Type* part) { return part->IsObject(ObjectKind::Class::kRayQuery); })) {
    sema.reporter.Tolerate(
        at, "a number cannot fill a RayQuery, so the one in " + Quoted(to) + " is new");
  }
  // A cast that shortens a vector still names the first components of it.
  const bool has_swizzle_type =
      to->IsNumeric() && to->plain == sema.types.ScalarOrVector(expr->type->scalar, to->columns);
  if (expr->category == Expr::Category::kWritable && expr->type->Is(Type::Kind::kVector) &&
      has_swizzle_type && !expr->type->IsLongVector() && to->columns < expr->type->columns) {
    return CheckSwizzle(sema, expr, llvm::StringRef("xyz", to->columns), at);
  }
  Expr* result = Coerce(sema, expr, to);
  result->is_cast = true;
  // So does one that makes a matrix smaller.
  if (expr->category == Expr::Category::kWritable && expr->type->Is(Type::Kind::kMatrix) &&
      (to->Is(Type::Kind::kMatrix) || to->Is(Type::Kind::kScalar)) &&
      to->scalar == expr->type->scalar && to->rows <= expr->type->rows &&
      to->columns <= expr->type->columns) {
    result->category = Expr::Category::kWritable;
  }
  result->is_constant &= !to->Is(Type::Kind::kVoid);
  return result;
}

Expr* Condition(Sema& sema, Expr* expr) {
  if (expr->is_error()) return expr;
  const bool is_pointer = expr->type->IsObject(ObjectKind::Class::kPointer);
  if (!is_pointer && (!HasScalars(expr->type) || expr->type->components() != 1)) {
    return MakeError(sema, expr->position,
                     "a condition must be a scalar, not " + Quoted(expr->type) +
                         (expr->type->IsNumeric() ? "; use any() or all()" : ""));
  }
  return Coerce(sema, expr, sema.types.Get(Scalar::kBool));
}

Expr* Construct(Sema& sema, const Type* type, llvm::ArrayRef<Expr*> operands, Position at,
                bool is_list) {
  if (type->Is(Type::Kind::kError) || llvm::any_of(operands, std::mem_fn(&Expr::is_error))) {
    return MakeError(sema);
  }
  if (operands.empty() && type->Is(Type::Kind::kObject) && type->object->IsAddressed()) {
    Expr* fresh = MakeNode(sema, Kind::kConstruct, type, at);
    fresh->is_constant = false;
    return fresh;
  }
  if (!is_list && type->Is(Type::Kind::kObject) && IsBuiltin("constructor", type)) {
    return CheckCall(sema,
                     {.name = type->object->name,
                      .position = at,
                      .builtin = "constructor",
                      .builtin_owner = type},
                     operands);
  }
  if (!is_list && operands.size() == 1 &&
      (!type->IsNumeric() || type->components() == 1 || LeafCount(operands[0]->type) == 1)) {
    return Cast(sema, operands[0], type, at);
  }
  if (!is_list && !type->IsNumeric()) {
    return MakeError(sema, at,
                     Quoted(type) + " has no constructor; use a cast or an initializer list");
  }

  llvm::SmallVector<Expr*, 8> parts;
  uint64_t given = 0;
  bool has_objects = !IsAllScalars(type);
  for (Expr* operand : operands) {
    if (!has_objects) operand = Contents(sema, operand);
    if (HasLiteralType(operand) && !operand->is_constant) {
      const Type* inner = type->Innermost();
      Retype(sema, operand, inner->IsNumeric() ? inner->scalar : operand->type->scalar);
    }
    has_objects |= !operand->type->IsNumeric() && !IsAllScalars(operand->type);
    given += LeafCount(operand->type);
    parts.push_back(operand);
  }
  if (given > kMaxScalarsInValue) {
    return MakeError(
        sema, at, "this list passes the limit of " + llvm::Twine(kMaxScalarsInValue) + " values");
  }
  if (type->IsUnbounded()) {
    const uint64_t each = std::max<uint64_t>(LeafCount(type->element), 1);
    type = sema.types.Array(type->element, std::max<uint64_t>(llvm::divideCeil(given, each), 1));
  }
  if (const uint64_t wanted = LeafCount(type); given != wanted) {
    return MakeError(sema, at,
                     llvm::Twine(given < wanted ? "too few" : "too many") + " values for " +
                         Quoted(type) + ": it takes " + llvm::Twine(wanted) + ", and has " +
                         llvm::Twine(given));
  }
  if (has_objects && !MatchObjects(sema, type, parts)) return MakeError(sema);
  return MakeNode(sema, Kind::kConstruct, type, at, parts);
}

}  // namespace weft::hlsl
