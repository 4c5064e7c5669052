// Expressions, by precedence climbing.

#include <limits>

#include "passes/parse_hlsl/parse/packs.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/calls.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/operators.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {
namespace {

// 0 for what is no binary operator.
int Precedence(Tok kind) {
  switch (kind) {
    case Tok::kPipePipe:
      return 1;
    case Tok::kAmpAmp:
      return 2;
    case Tok::kPipe:
      return 3;
    case Tok::kCaret:
      return 4;
    case Tok::kAmp:
      return 5;
    case Tok::kEqualEqual:
    case Tok::kExclaimEqual:
      return 6;
    case Tok::kLess:
    case Tok::kGreater:
    case Tok::kLessEqual:
    case Tok::kGreaterEqual:
      return 7;
    case Tok::kLessLess:
    case Tok::kGreaterGreater:
      return 8;
    case Tok::kPlus:
    case Tok::kMinus:
      return 9;
    case Tok::kStar:
    case Tok::kSlash:
    case Tok::kPercent:
      return 10;
    default:
      return 0;
  }
}

bool IsAssignment(Tok kind) { return kind >= Tok::kPlusEqual && kind <= Tok::kEqual; }

// `+` for `+=`.
Tok OperatorOf(Tok assignment) {
  constexpr int kDistance = static_cast<int>(Tok::kPlusEqual) - static_cast<int>(Tok::kPlus);
  return assignment == Tok::kEqual ? assignment
                                   : static_cast<Tok>(static_cast<int>(assignment) - kDistance);
}

Nesting NestExpression(Parser& p) {
  return {p.expression_depth, kMaxExpressionNesting, "expressions", p.sema.reporter, p.Here()};
}

// Gives `expr` the range from `begin` to the cursor.
Expr* Spanning(Parser& p, Position begin, Expr* expr) {
  expr->range = p.Since(begin);
  return expr;
}

Expr* ParseCall(Parser& p, Callee callee) {
  if (p.At(Tok::kLess)) callee.template_arguments = ParseTemplateArguments(p, /*completes=*/true);
  if (!p.At(Tok::kLeftParen)) {
    p.Expected("'(' after the function '" + callee.name + "'");
    return MakeError(p.sema);
  }
  const llvm::SmallVector<Expr*, 4> arguments = ParseArguments(p);
  if (p.is_lost()) return MakeError(p.sema);
  AddAssociated(p.sema, callee, arguments);
  return CheckCall(p.sema, callee, arguments);
}

// `T(arguments)`.
Expr* ParseConstructor(Parser& p, const Type* type, Position at) {
  if (!p.At(Tok::kLeftParen)) {
    if (!type->Is(Type::Kind::kError)) p.Expected("'(' after the type");
    return MakeError(p.sema);
  }
  if (IsDependent(type) || !RequireValueType(p.sema, type, at)) type = p.sema.types.Error();
  return Construct(p.sema, type, ParseArguments(p), at, /*is_list=*/false);
}

// After a name that is no value here, but may be a function of its arguments' namespaces.
Expr* ParseUnknown(Parser& p, const Resolved& resolved) {
  if (resolved.symbols.empty() && resolved.qualifier == nullptr && p.At(Tok::kLeftParen)) {
    Callee callee = {.name = resolved.name->text, .position = resolved.position};
    const llvm::SmallVector<Expr*, 4> arguments = ParseArguments(p);
    AddAssociated(p.sema, callee, arguments);
    if (!callee.empty()) return CheckCall(p.sema, callee, arguments);
  }
  ReportUnknown(p.sema, resolved, resolved.symbols.empty() ? "name" : "value");
  if (p.At(Tok::kColonColon) || p.At(Tok::kLess)) p.Lose();
  return MakeError(p.sema);
}

Expr* ParseNamed(Parser& p) {
  Sema& sema = p.sema;
  const Resolved resolved = ParseName(p);
  const Position at = resolved.position;
  if (resolved.type != nullptr) return ParseConstructor(p, resolved.type, at);
  if (resolved.symbols.empty() || resolved.As<Namespace>() != nullptr) {
    return ParseUnknown(p, resolved);
  }
  if (const auto* heap = resolved.As<Heap>()) {
    return CheckHeapElement(sema, *heap, ParseSubscript(p), at);
  }
  auto* variable = resolved.As<Variable>();
  if (auto* generic = resolved.As<Template>();
      generic != nullptr && generic->form == Template::Form::kVariable) {
    Symbol* instance = Instantiate(sema, *generic, ParseTemplateArguments(p), at);
    if (instance == nullptr) return MakeError(sema);
    variable = instance->As<Variable>();
  }
  if (variable != nullptr &&
      !(p.At(Tok::kLeftParen) && CallsIntrinsicInstead(sema, *variable, resolved))) {
    return CheckReference(sema, *variable, at);
  }
  return ParseCall(p, FindFunction(sema, resolved));
}

Expr* ParseNumber(Parser& p) {
  const Token& token = p.Take();
  Expr* number = MakeNumber(p.sema, token.name->text, token.position);
  // `1.#INF`.
  if (number->is_error() || !p.At(Tok::kHash) || !p.At(Tok::kIdentifier, 1) ||
      !p.Peek(1).name->text.starts_with("INF")) {
    return number;
  }
  p.index += 2;
  return MakeReal(p.sema, std::numeric_limits<double>::infinity(), Scalar::kLiteralFloat,
                  token.position);
}

Expr* ParsePrimary(Parser& p) {
  Sema& sema = p.sema;
  const Position at = p.Here();
  switch (p.Peek().kind) {
    case Tok::kNumber:
      return ParseNumber(p);
    case Tok::kTrue:
    case Tok::kFalse:
      return MakeInteger(sema, p.Take().kind == Tok::kTrue ? 1 : 0, sema.types.Get(Scalar::kBool),
                         at);
    case Tok::kCharacter:
      return MakeInteger(sema, p.Take().name->text.front(), sema.types.Get(Scalar::kLiteralInt),
                         at);
    case Tok::kString: {
      std::string text;
      while (p.At(Tok::kString)) text += p.Take().name->text;
      return MakeString(sema, sema.program.names.Get(text), at);
    }
    case Tok::kThis:
      return CheckThis(sema, p.Take().position);
    case Tok::kTypename:
      p.Take();
      return ParseNamed(p);
    case Tok::kIdentifier:
    case Tok::kColonColon:
    case Tok::kOperator:
      return ParseNamed(p);
    default:
      p.Expected("an expression");
      return MakeError(sema);
  }
}

Expr* ParseMember(Parser& p, Expr* object) {
  Sema& sema = p.sema;
  p.Take();
  const bool is_template = p.Accept(Tok::kTemplate);
  const Position at = p.Here();
  if (p.At(Tok::kColonColon, 1) && AsUserRecord(object->type) != nullptr) {
    const Name* base = nullptr;
    for (; p.At(Tok::kIdentifier) && p.At(Tok::kColonColon, 1); p.index += 2) base = p.Peek().name;
    object = CheckAsBase(sema, object, base, at);
  }
  const Position name_at = p.Here();
  const Name* name = ParseUnqualifiedName(p, "a member's name");
  if (name == nullptr) return MakeError(sema);
  TranscribeMember(sema, object->type, name, name_at);

  // `texture.mips[level][location]` is one call.
  if (p.At(Tok::kLeftSquare) && object->type->IsResource()) {
    const llvm::StringRef method = sema.program.names.Get(name->text.str() + "[][]")->text;
    if (const Callee callee = FindMethod(sema, object, method, at); !callee.empty()) {
      Expr* first = ParseSubscript(p);
      return CheckCall(sema, callee, {first, ParseSubscript(p)});
    }
  }
  if (p.At(Tok::kLeftParen) || (p.At(Tok::kLess) && !object->type->IsNumeric())) {
    Callee callee = FindMethod(sema, object, name->text, at);
    if (FirstAs<Variable>(callee.overloads) == nullptr &&
        (p.At(Tok::kLeftParen) || is_template || callee.takes_template_arguments())) {
      return ParseCall(p, std::move(callee));
    }
  }
  return CheckMember(sema, object, name, at);
}

// What follows `expr`, which began at `begin`.
Expr* ParsePostfix(Parser& p, Position begin, Expr* expr) {
  while (true) {
    Spanning(p, begin, expr);
    const Token& token = p.Peek();
    if (token.kind == Tok::kPeriod) {
      expr = ParseMember(p, expr);
    } else if (token.kind == Tok::kLeftSquare) {
      expr = CheckSubscript(p.sema, expr, ParseSubscript(p), token.position);
    } else if (token.kind == Tok::kPlusPlus || token.kind == Tok::kMinusMinus) {
      expr = CheckIncrement(p.sema, p.Take().kind, expr, /*is_postfix=*/true, token.position);
    } else if (token.kind == Tok::kLeftParen) {
      expr = ParseCall(p, FindCallOperator(p.sema, expr, token.position));
    } else {
      return expr;
    }
  }
}

// `(type)`; or null with the cursor unmoved.
const Type* TryParseTypeInParentheses(Parser& p) {
  const TokenIndex start = p.index;
  const Type* type = p.Accept(Tok::kLeftParen) ? TryParseType(p) : nullptr;
  if (type != nullptr && p.Accept(Tok::kRightParen)) return type;
  p.index = start;
  return nullptr;
}

// Inner braces mean nothing in HLSL: a list is flat.
void ParseList(Parser& p, llvm::SmallVectorImpl<Expr*>& values) {
  const Nesting nesting = NestExpression(p);
  p.Take();
  while (p.Before(Tok::kRightBrace)) {
    if (p.At(Tok::kLeftBrace)) {
      ParseList(p, values);
    } else {
      ParseItem(p, values, [&] { return ParseAssignment(p); });
    }
    if (!p.Accept(Tok::kComma)) break;
  }
  if (!p.Expect(Tok::kRightBrace, "after the list")) values.push_back(MakeError(p.sema));
}

}  // namespace

Expr* ParseUnary(Parser& p) {
  Sema& sema = p.sema;
  const Nesting nesting = NestExpression(p);
  const Tok op = p.Peek().kind;
  const Position at = p.Here();
  switch (op) {
    case Tok::kPlus:
    case Tok::kMinus:
    case Tok::kExclaim:
    case Tok::kTilde:
      p.Take();
      return Spanning(p, at, CheckUnary(sema, op, ParseUnary(p), at));
    case Tok::kPlusPlus:
    case Tok::kMinusMinus:
      p.Take();
      return Spanning(p, at, CheckIncrement(sema, op, ParseUnary(p), /*is_postfix=*/false, at));
    case Tok::kSizeof: {
      p.Take();
      if (p.At(Tok::kEllipsis)) return Spanning(p, at, ParsePackSize(p));
      const Type* type = TryParseTypeInParentheses(p);
      if (type == nullptr) {
        const llvm::SaveAndRestore unevaluated(sema.is_unevaluated, true);
        type = ParseUnary(p)->type;
      }
      return Spanning(p, at, MakeSizeof(sema, type, at));
    }
    case Tok::kStar:
    case Tok::kAmp:
      p.Lose(at, "HLSL has no pointers");
      return MakeError(sema);
    case Tok::kLeftParen: {
      const bool is_fold = AtFold(p);
      if (const Type* type = is_fold ? nullptr : TryParseTypeInParentheses(p)) {
        const bool is_valid = type->Is(Type::Kind::kVoid) || RequireValueType(sema, type, at);
        return Spanning(p, at, Cast(sema, ParseUnary(p), is_valid ? type : sema.types.Error(), at));
      }
      Expr* inner = is_fold ? ParseFold(p) : ParseParenthesized(p);
      inner->is_parenthesized = true;
      return ParsePostfix(p, at, inner);
    }
    default:
      return ParsePostfix(p, at, ParsePrimary(p));
  }
}

Tok AcceptBinaryOperator(Parser& p) {
  const Token& token = p.Peek();
  if (Precedence(token.kind) == 0) return Tok::kEnd;
  p.index += token.is_half_shift ? 2 : 1;
  return token.is_half_shift ? Tok::kGreaterGreater : token.kind;
}

Expr* ParseExpression(Parser& p) {
  Expr* first = ParseAssignment(p);
  if (!p.At(Tok::kComma)) return first;
  llvm::SmallVector<Expr*, 4> operands = {first};
  while (p.Accept(Tok::kComma)) operands.push_back(ParseAssignment(p));
  return Spanning(p, first->range.begin, CheckComma(p.sema, operands, first->position));
}

Expr* ParseAssignment(Parser& p) {
  Expr* left = ParseBinary(p);
  const Token& op = p.Peek();
  if (op.kind != Tok::kQuestion && !IsAssignment(op.kind)) return left;
  const Position begin = left->range.begin;
  const Nesting nesting(p.chain_depth, kMaxExpressionDepth, "'?:' and '='", p.sema.reporter,
                        op.position);
  p.Take();
  if (op.kind != Tok::kQuestion) {
    Expr* value = ParseAssignment(p);
    return Spanning(p, begin, CheckAssign(p.sema, OperatorOf(op.kind), left, value, op.position));
  }
  Expr* yes = ParseExpression(p);
  p.Expect(Tok::kColon, "in the conditional expression");
  return Spanning(p, begin, CheckConditional(p.sema, left, yes, ParseAssignment(p), op.position));
}

Expr* ParseBinary(Parser& p, int lowest) {
  Expr* left = ParseUnary(p);
  while (true) {
    const Token& token = p.Peek();
    if (token.kind == Tok::kGreater && p.in_angles) return left;
    const Tok op = token.is_half_shift ? Tok::kGreaterGreater : token.kind;
    const int precedence = Precedence(op);
    if (precedence < lowest) return left;
    p.index += token.is_half_shift ? 2 : 1;
    Expr* right = ParseBinary(p, precedence + 1);
    left = Spanning(p, left->range.begin, CheckBinary(p.sema, op, left, right, token.position));
  }
}

Expr* ParseParenthesized(Parser& p) {
  const llvm::SaveAndRestore angles(p.in_angles, false);
  p.Expect(Tok::kLeftParen);
  Expr* expr = ParseExpression(p);
  p.Expect(Tok::kRightParen);
  return expr;
}

Expr* ParseSubscript(Parser& p) {
  const llvm::SaveAndRestore angles(p.in_angles, false);
  p.Expect(Tok::kLeftSquare);
  Expr* index = ParseExpression(p);
  p.Expect(Tok::kRightSquare, "after the index");
  return index;
}

llvm::SmallVector<Expr*, 4> ParseArguments(Parser& p) {
  const llvm::SaveAndRestore angles(p.in_angles, false);
  llvm::SmallVector<Expr*, 4> arguments;
  p.Expect(Tok::kLeftParen);
  if (!p.At(Tok::kRightParen)) {
    do {
      ParseItem(p, arguments, [&] { return ParseAssignment(p); });
    } while (p.Accept(Tok::kComma));
  }
  if (!p.Expect(Tok::kRightParen, "after the arguments")) arguments.push_back(MakeError(p.sema));
  return arguments;
}

Expr* ParseInitializer(Parser& p, const Type* type) {
  if (!p.At(Tok::kLeftBrace)) return InitialValue(p.sema, ParseAssignment(p), type);
  const Position at = p.Here();
  llvm::SmallVector<Expr*, 16> values;
  ParseList(p, values);
  return Spanning(p, at, Construct(p.sema, type, values, at, /*is_list=*/true));
}

const Name* ParseUnqualifiedName(Parser& p, llvm::StringRef what) {
  if (!p.Accept(Tok::kOperator)) return p.ExpectName(what);
  const Token& token = p.Peek();
  std::string name = "operator" + Spelling(token.kind).str();
  if (token.kind == Tok::kLeftParen || token.kind == Tok::kLeftSquare || token.is_half_shift) {
    p.Take();
    name += Spelling(p.Take().kind);
  } else if (token.kind == Tok::kComma ||
             (token.kind >= Tok::kPlus && token.kind <= Tok::kMinusMinus &&
              token.kind != Tok::kEqual)) {
    p.Take();
  } else {
    p.Expected("an operator that can be overloaded");
    return nullptr;
  }
  return p.sema.program.names.Get(name);
}

}  // namespace weft::hlsl
