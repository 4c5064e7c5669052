// Expressions, by precedence climbing.

#include <limits>

#include "passes/parse_hlsl/lex/number.h"
#include "passes/parse_hlsl/parse/parser.h"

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

// After HLSL 2021 there are no literal types: a number has the first type that holds it, as in C.
Scalar ConformingScalarOf(const Number& number) {
  if (number.is_float) return Scalar::kFloat;
  if (number.integer <= INT32_MAX) return Scalar::kInt;
  if (number.integer <= UINT32_MAX && !number.is_decimal) return Scalar::kUint;
  return number.integer <= INT64_MAX ? Scalar::kInt64 : Scalar::kUint64;
}

Scalar ScalarOf(const Number& number, const Options& options) {
  const bool is_wide = number.integer > UINT32_MAX;
  switch (number.suffix) {
    case Number::Suffix::kUnsigned:
      return is_wide ? Scalar::kUint64 : Scalar::kUint;
    case Number::Suffix::kLong:
      return number.is_float ? Scalar::kDouble : Scalar::kInt64;
    case Number::Suffix::kUnsignedLong:
      return Scalar::kUint64;
    case Number::Suffix::kHalf:
      return options.enable_16bit_types ? Scalar::kFloat16 : Scalar::kHalf;
    case Number::Suffix::kFloat:
      return Scalar::kFloat;
    default:
      if (options.hlsl_version > 2021) return ConformingScalarOf(number);
      return number.is_float ? Scalar::kLiteralFloat : Scalar::kLiteralInt;
  }
}

bool HasTemplate(llvm::ArrayRef<Symbol*> overloads) {
  return llvm::any_of(overloads, [](Symbol* symbol) { return symbol->As<Template>() != nullptr; });
}

}  // namespace

Expr* Parser::ParseExpression() {
  Expr* first = ParseAssignment();
  if (!At(Tok::kComma)) return first;
  llvm::SmallVector<Expr*, 4> operands = {first};
  while (Accept(Tok::kComma)) operands.push_back(ParseAssignment());
  return checker_.Comma(operands, first->position);
}

Expr* Parser::ParseAssignment() {
  Expr* left = ParseBinary(1);
  if (!At(Tok::kQuestion) && !IsAssignment(Peek().kind)) return left;
  const Nesting nesting(chain_depth_, kMaxExpressionDepth, "'?:' and '='", reporter_, Here());
  const Token& op = Take();
  if (op.kind != Tok::kQuestion) {
    return checker_.Assign(OperatorOf(op.kind), left, ParseAssignment(), op.position);
  }
  Expr* yes = ParseExpression();
  Expect(Tok::kColon, "in the conditional expression");
  return checker_.Conditional(left, yes, ParseAssignment(), op.position);
}

Expr* Parser::ParseBinary(int lowest) {
  Expr* left = ParseUnary();
  while (true) {
    const Token& token = Peek();
    if (token.kind == Tok::kGreater && in_angles_) return left;
    const Tok op = token.is_half_shift ? Tok::kGreaterGreater : token.kind;
    const int precedence = Precedence(op);
    if (precedence < lowest) return left;
    index_ += token.is_half_shift ? 2 : 1;
    left = checker_.Binary(op, left, ParseBinary(precedence + 1), token.position);
  }
}

Expr* Parser::ParseUnary() {
  const Nesting nesting(expression_depth_, kMaxExpressionNesting, "expressions", reporter_, Here());
  const Token& token = Peek();
  switch (token.kind) {
    case Tok::kPlus:
    case Tok::kMinus:
    case Tok::kExclaim:
    case Tok::kTilde:
      Take();
      return checker_.Unary(token.kind, ParseUnary(), token.position);
    case Tok::kPlusPlus:
    case Tok::kMinusMinus:
      Take();
      return checker_.Increment(token.kind, ParseUnary(), /*is_postfix=*/false, token.position);
    case Tok::kSizeof:
      return ParseSizeof();
    case Tok::kStar:
    case Tok::kAmp:
      Lose(token.position, "HLSL has no pointers");
      return checker_.Error();
    case Tok::kLeftParen: {
      const TokenIndex start = index_++;
      const Type* type = TryParseType();
      if (type != nullptr && Accept(Tok::kRightParen)) {
        const bool is_valid = type->Is(Type::Kind::kVoid) || RequireValueType(type, token.position);
        return checker_.Cast(ParseUnary(), is_valid ? type : types_.Error(), token.position);
      }
      index_ = start;
      return ParsePostfix(ParseParenthesized());
    }
    default:
      return ParsePostfix(ParsePrimary());
  }
}

Expr* Parser::ParseParenthesized() {
  const llvm::SaveAndRestore angles(in_angles_, false);
  Expect(Tok::kLeftParen);
  Expr* expr = ParseExpression();
  Expect(Tok::kRightParen);
  return expr;
}

Expr* Parser::ParseSizeof() {
  const Position at = Take().position;
  const TokenIndex start = index_;
  const Type* type = Accept(Tok::kLeftParen) ? TryParseType() : nullptr;
  if (type == nullptr || !Accept(Tok::kRightParen)) {
    index_ = start;
    const llvm::SaveAndRestore unevaluated(is_unevaluated_, true);
    type = ParseUnary()->type;
  }
  if (!RequireValueType(type, at)) return checker_.Error();
  if (Contains(type, std::mem_fn(&Type::IsResource))) {
    return checker_.Error(at, "'" + type->ToString() + "' has no size");
  }
  return checker_.Integer(static_cast<int64_t>(PackedExtent(type).size), types_.Get(Scalar::kUint),
                          at);
}

Expr* Parser::ParseSubscript() {
  const llvm::SaveAndRestore angles(in_angles_, false);
  Expect(Tok::kLeftSquare);
  Expr* index = ParseExpression();
  Expect(Tok::kRightSquare, "after the index");
  return index;
}

Expr* Parser::ParsePostfix(Expr* expr) {
  while (true) {
    const Token& token = Peek();
    if (token.kind == Tok::kPeriod) {
      expr = ParseMember(expr);
    } else if (token.kind == Tok::kLeftSquare) {
      expr = checker_.Subscript(expr, ParseSubscript(), token.position);
    } else if (token.kind == Tok::kPlusPlus || token.kind == Tok::kMinusMinus) {
      expr = checker_.Increment(Take().kind, expr, /*is_postfix=*/true, token.position);
    } else if (token.kind == Tok::kLeftParen) {
      if (!expr->is_error() && !expr->type->Is(Type::Kind::kStruct)) {
        expr = checker_.Error(token.position, "'" + expr->type->ToString() + "' cannot be called");
      }
      expr = ParseCall(checker_.Method(expr, "operator()", token.position));
    } else {
      return expr;
    }
  }
}

Expr* Parser::ParseMember(Expr* object) {
  Take();
  Accept(Tok::kTemplate);
  const Position at = Here();
  if (At(Tok::kColonColon, 1) && AsUserRecord(object->type) != nullptr) {
    // `object.Base::member` is a member of the object as its base.
    const UserRecord* owner = nullptr;
    while (At(Tok::kIdentifier) && At(Tok::kColonColon, 1)) {
      const llvm::ArrayRef<Symbol*> found = symbols_.Find(scope_, Take().name);
      const auto* named = found.empty() ? nullptr : found.front()->As<TypeSymbol>();
      owner = named != nullptr ? AsUserRecord(named->type) : nullptr;
      Take();
    }
    object = owner != nullptr ? checker_.Convert(object, owner->type)
                              : checker_.Error(at, "this is not a base of the object");
  }
  const Name* name = At(Tok::kOperator) ? ParseOperatorName() : ExpectName("a member's name");
  if (name == nullptr) return checker_.Error();

  if (At(Tok::kLeftSquare) && object->type->IsResource()) {
    const llvm::StringRef method = program_.names.Get(name->text.str() + "[][]")->text;
    if (const Callee callee = checker_.Method(object, method, at); !callee.builtin.empty()) {
      Expr* first = ParseSubscript();
      return checker_.Call(callee, {first, ParseSubscript()});
    }
  }
  if (At(Tok::kLeftParen) || (At(Tok::kLess) && !object->type->IsNumeric())) {
    Callee callee = checker_.Method(object, name->text, at);
    const bool is_data =
        !callee.overloads.empty() && callee.overloads[0]->As<Variable>() != nullptr;
    const bool takes_arguments = !callee.builtin.empty() || HasTemplate(callee.overloads);
    if (!is_data && (At(Tok::kLeftParen) || takes_arguments)) return ParseCall(std::move(callee));
  }
  return checker_.Member(object, name, at);
}

Expr* Parser::ParseNumber() {
  const Token& token = Take();
  const std::optional<Number> number = hlsl::ParseNumber(token.name->text);
  if (!number) return checker_.Error(token.position, "'" + token.name->text + "' is not a number");
  if (At(Tok::kHash) && At(Tok::kIdentifier, 1) && Peek(1).name->text.starts_with("INF")) {
    index_ += 2;
    return checker_.Real(std::numeric_limits<double>::infinity(), Scalar::kLiteralFloat,
                         token.position);
  }
  const Scalar scalar = ScalarOf(*number, program_.options);
  return number->is_float ? checker_.Real(number->real, scalar, token.position)
                          : checker_.Integer(static_cast<int64_t>(number->integer),
                                             types_.Get(scalar), token.position);
}

Expr* Parser::ParsePrimary() {
  const Token& token = Peek();
  switch (token.kind) {
    case Tok::kNumber:
      return ParseNumber();
    case Tok::kTrue:
    case Tok::kFalse:
      return checker_.Integer(Take().kind == Tok::kTrue ? 1 : 0, types_.Get(Scalar::kBool),
                              token.position);
    case Tok::kCharacter:
      return checker_.Integer(Take().name->text.front(), types_.Get(Scalar::kLiteralInt),
                              token.position);
    case Tok::kString: {
      std::string text;
      while (At(Tok::kString)) text += Take().name->text;
      return checker_.String(program_.names.Get(text), token.position);
    }
    case Tok::kThis:
      return checker_.This(Take().position);
    case Tok::kTypename:
      Take();
      return ParseNamed();
    case Tok::kIdentifier:
    case Tok::kColonColon:
    case Tok::kOperator:
      return ParseNamed();
    default:
      Expected("an expression");
      return checker_.Error();
  }
}

Expr* Parser::ParseNamed() {
  Resolved resolved = ParseName();
  const Position at = resolved.position;
  if (resolved.type != nullptr) {
    if (!At(Tok::kLeftParen)) {
      if (!resolved.type->Is(Type::Kind::kError)) Expected("'(' after the type");
      return checker_.Error();
    }
    const bool is_valid = !IsDependent(resolved.type) && RequireValueType(resolved.type, at);
    return checker_.Construct(is_valid ? resolved.type : types_.Error(), ParseArguments(), at,
                              false);
  }
  Symbol* symbol = resolved.symbols.empty() ? nullptr : resolved.symbols.front();
  if (symbol == nullptr && resolved.qualifier == nullptr && At(Tok::kLeftParen)) {
    Callee callee = {.name = resolved.name->text, .position = at};
    const llvm::SmallVector<Expr*, 4> arguments = ParseArguments();
    AddAssociated(callee, arguments);
    if (!callee.overloads.empty()) return checker_.Call(callee, arguments);
  }
  if (symbol == nullptr || symbol->kind == Symbol::Kind::kNamespace) {
    ReportUnknown(resolved, symbol == nullptr ? "name" : "value");
    is_lost_ |= At(Tok::kColonColon) || At(Tok::kLess);
    return checker_.Error();
  }
  if (auto* generic = symbol->As<Template>();
      generic != nullptr && generic->form == Template::Form::kVariable) {
    symbol = Instantiate(*generic, ParseTemplateArguments(), at);
    if (symbol == nullptr) return checker_.Error();
  }
  if (const auto* heap = symbol->As<Heap>())
    return checker_.HeapElement(*heap, ParseSubscript(), at);

  const bool sees_builtins = resolved.qualifier == nullptr || resolved.qualifier->prefix.empty();
  if (auto* variable = symbol->As<Variable>()) {
    // A variable called `distance` does not hide the intrinsic from a call.
    const bool is_called = At(Tok::kLeftParen) && !variable->type->Is(Type::Kind::kStruct);
    if (!is_called || !sees_builtins || !symbols_.IsIntrinsic(resolved.name)) {
      return checker_.Reference(*variable, at);
    }
  }
  Callee callee = {
      .name = resolved.name->text, .position = at, .overloads = std::move(resolved.symbols)};
  callee.is_qualified = resolved.qualifier != nullptr || symbol->scope->record != nullptr;
  if (const auto* builtin = symbol->As<BuiltinFunction>()) {
    callee.builtin = builtin->full_name;
  } else if (sees_builtins && symbols_.IsIntrinsic(resolved.name)) {
    callee.builtin = callee.name;
  }
  return ParseCall(std::move(callee));
}

Expr* Parser::ParseCall(Callee callee) {
  if (At(Tok::kLess)) callee.template_arguments = ParseTemplateArguments(/*completes=*/true);
  if (!At(Tok::kLeftParen)) {
    Expected("'(' after the function '" + callee.name + "'");
    return checker_.Error();
  }
  const llvm::SmallVector<Expr*, 4> arguments = ParseArguments();
  const auto is_error = [](const TemplateArgument& a) { return a.type->Is(Type::Kind::kError); };
  if (is_lost_ ||
      (callee.template_arguments && llvm::any_of(*callee.template_arguments, is_error))) {
    return checker_.Error();
  }
  if (callee.object == nullptr && !callee.is_qualified) AddAssociated(callee, arguments);
  return checker_.Call(callee, arguments);
}

// As in C++, a function is also sought in the namespaces of its arguments' types, where a template
// finds those too that were declared after it.
void Parser::AddAssociated(Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  for (const Expr* argument : arguments) {
    const UserRecord* record = AsUserRecord(argument->type);
    if (record == nullptr) continue;
    Scope* space = record->members;
    while (space->kind != Scope::Kind::kNamespace) space = space->parent;
    if (space == symbols_.global_scope() && !IsInInstance(scope_)) continue;
    for (Symbol* symbol : SymbolTable::FindOwn(space, program_.names.Get(callee.name))) {
      if (!llvm::is_contained(callee.overloads, symbol)) callee.overloads.push_back(symbol);
    }
  }
}

llvm::SmallVector<Expr*, 4> Parser::ParseArguments() {
  const llvm::SaveAndRestore angles(in_angles_, false);
  llvm::SmallVector<Expr*, 4> arguments;
  Expect(Tok::kLeftParen);
  if (!At(Tok::kRightParen)) {
    do {
      arguments.push_back(ParseAssignment());
    } while (Accept(Tok::kComma));
  }
  if (!Expect(Tok::kRightParen, "after the arguments")) arguments.push_back(checker_.Error());
  return arguments;
}

// Inner braces mean nothing in HLSL: a list is flat.
void Parser::ParseList(llvm::SmallVectorImpl<Expr*>& values) {
  const Nesting nesting(expression_depth_, kMaxExpressionNesting, "expressions", reporter_, Here());
  Take();
  while (Before(Tok::kRightBrace)) {
    if (At(Tok::kLeftBrace)) {
      ParseList(values);
    } else {
      values.push_back(ParseAssignment());
    }
    if (!Accept(Tok::kComma)) break;
  }
  if (!Expect(Tok::kRightBrace, "after the list")) values.push_back(checker_.Error());
}

Expr* Parser::ParseInitializer(const Type* type) {
  const Position at = Here();
  if (!At(Tok::kLeftBrace)) {
    Expr* value = ParseAssignment();
    const bool gives_length =
        type->Is(Type::Kind::kArray) && type->count == 0 && value->type->Is(Type::Kind::kArray);
    return checker_.Convert(value,
                            gives_length ? types_.Array(type->element, value->type->count) : type);
  }
  llvm::SmallVector<Expr*, 16> values;
  ParseList(values);
  return checker_.Construct(type, values, at, /*is_list=*/true);
}

const Name* Parser::ParseOperatorName() {
  Take();
  const Token& token = Peek();
  std::string name = "operator" + Spelling(token.kind).str();
  if (token.kind == Tok::kLeftParen || token.kind == Tok::kLeftSquare || token.is_half_shift) {
    Take();
    name += Spelling(Take().kind);
  } else if (token.kind >= Tok::kPlus && token.kind <= Tok::kMinusMinus &&
             token.kind != Tok::kEqual) {
    Take();
  } else {
    Expected("an operator that can be overloaded");
    return nullptr;
  }
  return program_.names.Get(name);
}

}  // namespace weft::hlsl
