// Expressions that likely say something else than was meant.

#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

bool IsBitwise(Tok op) { return op >= Tok::kAmp && op <= Tok::kCaret; }
bool IsShift(Tok op) { return op == Tok::kLessLess || op == Tok::kGreaterGreater; }
bool IsDivision(Tok op) { return op == Tok::kSlash || op == Tok::kPercent; }

// The binary operator at the top of an expression that has no parentheses around it, or else kEnd.
Tok BareOperator(const Expr& expr) {
  const bool is_binary = expr.Is(Kind::kBinary) || expr.Is(Kind::kLogical);
  return is_binary && !expr.is_parenthesized && !expr.is_cast ? expr.op : Tok::kEnd;
}

bool IsMeshOutput(const Expr& array) {
  return array.Is(Kind::kVariable) && array.variable->passing == Passing::kOut &&
         HasMeshRole(*array.variable);
}

void DiagnosePrecedence(Diagnoser& d, Tok op, const Expr& left, const Expr& right, Position at) {
  const auto binds_first = [&](Tok inner, Position where, llvm::StringRef flag,
                               Weight weight = {}) {
    d.reporter.Warning(
        where, flag,
        Quote(inner) + " is done before " + Quote(op) + "; say which is meant with parentheses",
        weight);
  };
  const Tok sides[] = {BareOperator(left), BareOperator(right)};
  if (sides[0] == Tok::kEnd && sides[1] == Tok::kEnd) return;
  // Among comparisons, a bitwise operator is meant as a logical one.
  if (IsBitwise(op) && IsComparisonOperator(sides[0]) != IsComparisonOperator(sides[1]) &&
      llvm::none_of(sides, IsBitwise)) {
    binds_first(sides[IsComparisonOperator(sides[0]) ? 0 : 1], at, "parentheses");
  }
  for (const auto [side, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    const Tok inner = BareOperator(*side);
    if (IsShift(op) && (inner == Tok::kPlus || inner == Tok::kMinus) &&
        (op == Tok::kGreaterGreater || left.type->Is(Type::Kind::kScalar))) {
      binds_first(inner, side->position, "shift-op-parentheses");
    }
    if (Sources::IsFromMacro(at)) continue;
    if (op == Tok::kPipe && inner == Tok::kAmp) {
      binds_first(inner, side->position, "bitwise-op-parentheses");
    }
    // Before HLSL 2021 the tree has `&` for `&&`. With a constant, the order may not matter.
    const bool is_and =
        inner == Tok::kAmpAmp || (inner == Tok::kAmp && side->type->scalar == Scalar::kBool &&
                                  d.program.options.hlsl_version < 2021);
    if (op == Tok::kPipePipe && is_and && !other->is_constant &&
        llvm::none_of(side->operands, std::mem_fn(&Expr::is_constant))) {
      binds_first(Tok::kAmpAmp, side->position, "logical-op-parentheses",
                  {.is_advice = inner == Tok::kAmp});
    }
  }
}

void DiagnoseDivision(Diagnoser& d, Tok op, const Expr& left, const Expr& right, Position at) {
  const Scalar scalar = CommonScalar(left.type->scalar, right.type->scalar);
  if (scalar == Scalar::kDouble && op == Tok::kPercent) d.reporter.Extension(at, "'%' on 'double'");
  if (Usual(scalar) == Scalar::kMin16Int) d.reporter.Extension(at, Quote(op) + " on 'min16int'");
  if (!IsFloat(scalar) && IntegerOf(d, right) == 0) {
    d.reporter.Warning(at, "division-by-zero", "this divides an integer by zero");
  }
}

void DiagnoseComma(Diagnoser& d, const Expr& list, Weight weight) {
  if (list.is_cast || list.operands[0]->has_call) return;
  d.reporter.Warning(list.position, "comma-in-init",
                     "this list gives only its last value; a constructor starts with its type",
                     weight);
}

void DiagnoseFraction(Diagnoser& d, const Expr& value, const Type* to) {
  if (!value.Is(Kind::kReal) || value.is_cast || std::trunc(value.real) == value.real) return;
  d.reporter.Warning(value.position, "literal-conversion",
                     "this number loses its fraction as " + Quote(to));
}

// A literal keeps its meaning if its bits fit, whatever its sign.
void DiagnoseLostBits(Diagnoser& d, const Expr& value, Scalar to, unsigned bits,
                      llvm::StringRef flag) {
  if (!value.Is(Kind::kInteger) || value.is_cast) return;
  const int64_t number = value.integer;
  if (llvm::isIntN(bits, number) || llvm::isUIntN(bits, number)) return;
  const int64_t kept = IsSigned(to)
                           ? llvm::SignExtend64(number, bits)
                           : static_cast<int64_t>(number & llvm::maskTrailingOnes<uint64_t>(bits));
  d.reporter.Warning(value.position, flag,
                     llvm::formatv("{0} becomes {1} in {2} bits", number, kept, bits));
}

}  // namespace

void DiagnoseNumber(Diagnoser& d, llvm::StringRef spelling, const Expr& number) {
  const Options& options = d.program.options;
  const Position at = number.position;
  if (number.type->scalar == Scalar::kFloat && std::isinf(static_cast<float>(number.real))) {
    d.reporter.Warning(at, "literal-range", Quote(spelling) + " is too large for a 'float'");
  }
  // Any other suffix ends with a letter.
  if (IsLiteral(number.type->scalar) || spelling.size() < 4 || !llvm::isDigit(spelling.back()) ||
      llvm::toLower(spelling.take_back(3).front()) != 'f') {
    return;
  }
  const std::string suffix = "the suffix " + Quote(spelling.take_back(3));
  if (spelling.ends_with("16") && !options.enable_16bit_types) {
    d.reporter.Tolerate(at, suffix + " needs -enable-16bit-types; this number has 32 bits");
  } else if (options.hlsl_version <= 2021) {
    d.reporter.Warning(at, "hlsl-202x-extensions", suffix + " is from HLSL 202x");
  }
}

void DiagnoseOperator(Diagnoser& d, Tok op, const Expr& left, const Expr& right, Position at) {
  if (IsBitwise(op) || IsShift(op) || op == Tok::kPipePipe) {
    DiagnosePrecedence(d, op, left, right, at);
  }
  if (IsShift(op) && left.type->scalar == Scalar::kLiteralInt && !IsLiteral(right.type->scalar)) {
    d.reporter.Warning(at, "ambig-lit-shift",
                       "the type of this shift is unclear; give the literal a suffix, such as 'u'");
  }
  if (IsDivision(op)) DiagnoseDivision(d, op, left, right, at);
  if (left.type->plain == right.type->plain) return;
  DiagnoseUseAsNumber(d, left);
  DiagnoseUseAsNumber(d, right);
}

void DiagnoseAssignment(Diagnoser& d, Tok op, const Expr& target, const Expr& value, Position at) {
  // DXC is silent here. The conversion that follows does not repeat the warning.
  if (value.Is(Kind::kComma)) DiagnoseComma(d, value, kAdvice);
  if (IsDivision(op)) DiagnoseDivision(d, op, target, value, at);
  if (op != Tok::kEqual && !IsBitwise(op) && target.type->IsNumeric() &&
      target.type->scalar == Scalar::kBool) {
    d.reporter.Tolerate(
        at, Quote(Spelling(op) + "=") + " is for numbers, not for " + Quote(target.type));
  }
  if (op == Tok::kEqual && target.Is(Kind::kField) && target.field->bit_width != 0) {
    DiagnoseLostBits(d, value, target.type->scalar, target.field->bit_width,
                     "bitfield-constant-conversion");
  }
}

void DiagnoseChoice(Diagnoser& d, const Expr& condition, const Expr& yes, Position at) {
  if (yes.type->Is(Type::Kind::kStruct) || yes.type->Is(Type::Kind::kArray)) {
    d.reporter.Extension(at, "'?:' on " + Quote(yes.type));
  }
  // `a + (b < c) ? x : y`.
  const Tok op = BareOperator(condition);
  if ((op < Tok::kPlus || op > Tok::kPercent) && !IsShift(op)) return;
  const Expr& last = WithoutImplicitConversions(*condition.operands[1]);
  if (!last.type->Is(Type::Kind::kScalar) || last.type->scalar != Scalar::kBool) return;
  d.reporter.Warning(at, "parentheses",
                     Quote(op) + " is done before '?:'; say which is meant with parentheses");
}

// A literal index that is outside is an error. This one may be in code that its constant turns off.
void DiagnoseSubscript(Diagnoser& d, const Type* container, const Expr& index) {
  DiagnoseUseAsNumber(d, index);
  DiagnoseFraction(d, index, d.program.types.Get(Scalar::kUint));
  if (!index.is_constant || index.Is(Kind::kInteger)) return;
  const int64_t number = IntegerOf(d, index).value_or(0);
  const int64_t length = container->Is(Type::Kind::kVector)   ? container->columns
                         : container->Is(Type::Kind::kMatrix) ? container->rows
                                                              : container->count;
  const bool is_open = container->Is(Type::Kind::kArray) && length <= 1;
  if (number >= 0 && (number < length || is_open)) return;
  d.reporter.Warning(index.position, "array-bounds",
                     "the index " + llvm::Twine(number) + " is outside " + Quote(container));
}

void DiagnoseCoherence(Diagnoser& d, const Expr& value, const Type* to, Weight weight) {
  const Type* from = value.type;
  if (IsCoherent(from) == IsCoherent(to) || !from->Innermost()->IsResource()) return;
  d.reporter.Warning(value.position, "conversion",
                     IsCoherent(from)
                         ? "a 'globallycoherent' resource is taken as one that is not"
                         : "a resource that is not 'globallycoherent' is taken as one that is",
                     weight);
}

void DiagnoseImplicitConversion(Diagnoser& d, const Expr& value, const Type* to) {
  const Type* from = value.type;
  if (value.Is(Kind::kComma)) DiagnoseComma(d, value, {.is_advice = to->Is(Type::Kind::kScalar)});
  if (value.Is(Kind::kIndex) && IsMeshOutput(*value.operands[0])) {
    d.reporter.Extension(value.position, "a read of a mesh shader's output");
  }
  if (from == to) return;
  if (!to->IsNumeric()) return DiagnoseCoherence(d, value, to, {});
  if (!value.is_constant || !to->Is(Type::Kind::kScalar) || IsFloat(to->scalar)) return;
  DiagnoseFraction(d, value, to);
  if (to->scalar == Scalar::kBool) return;
  DiagnoseLostBits(d, value, to->scalar, BitWidth(to->scalar), "constant-conversion");
}

void DiagnoseWrite(Diagnoser& d, const Expr& target, const Function* function) {
  if (target.has_plus) {
    d.reporter.Tolerate(target.position, "a unary '+' gives a value, which cannot be written to");
  }
  if (function != nullptr && function->is_const && RootOf(target).Is(Kind::kThis)) {
    d.reporter.Tolerate(target.position, Quote(*function) + " is const, but writes to its object");
  }
}

}  // namespace weft::hlsl
