// Statements. Each knows whether control may reach its end, which tells of a missing `return`.

#include "passes/parse_hlsl/check/conversions.h"
#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

using Kind = Stmt::Kind;

bool IsTrue(const Expr* condition) {
  if (condition == nullptr) return true;
  if (condition->Is(Expr::Kind::kConvert)) condition = condition->operands[0];
  return condition->Is(Expr::Kind::kInteger) && condition->integer != 0;
}

Stmt* AsScope(Stmt* block) {
  block->is_scope = true;
  return block;
}

}  // namespace

Stmt* Parser::NewStmt(Kind kind, Position at) {
  return program_.arena.New(Stmt{.kind = kind, .position = at});
}

Stmt* Parser::Sequence(llvm::ArrayRef<Stmt*> children, Position at) {
  if (children.size() == 1) return children[0];
  Stmt* block = NewStmt(Kind::kBlock, at);
  block->children = program_.arena.Copy(children);
  for (const Stmt* child : children) {
    block->falls_through =
        child->kind == Kind::kLabel || (block->falls_through && child->falls_through);
  }
  return block;
}

Stmt* Parser::ParseStatement() {
  const Nesting nesting(statement_depth_, kMaxStatementNesting, "statements", reporter_, Here());
  AnnotationList annotations;
  ParseAttributes(annotations);
  return ParseBareStatement(annotations);
}

Stmt* Parser::ParseBareStatement(AnnotationList& annotations) {
  switch (Peek().kind) {
    case Tok::kLeftBrace: {
      const auto block = EnterBlock();
      return ParseBraces();
    }
    case Tok::kIf:
      return ParseIf(program_.arena.Copy(annotations));
    case Tok::kFor:
    case Tok::kWhile:
    case Tok::kDo:
      return ParseLoop(program_.arena.Copy(annotations));
    case Tok::kSwitch:
      return ParseSwitch(program_.arena.Copy(annotations));
    case Tok::kCase:
    case Tok::kDefault:
      return ParseLabel();
    case Tok::kBreak:
    case Tok::kContinue:
    case Tok::kDiscard:
      return ParseJump();
    case Tok::kReturn:
      return ParseReturn();
    default:
      return ParseSimpleStatement(std::move(annotations));
  }
}

// The body of an `if` or a loop, which is a scope even without braces. No label may stand in it.
Stmt* Parser::ParseSubstatement() {
  const llvm::SaveAndRestore<Scope*> labels(jumps_.switch_scope, nullptr);
  if (At(Tok::kLeftBrace)) {
    const auto block = EnterBlock();
    return ParseBraces();
  }
  const auto block = EnterBlock();
  return ParseStatement();
}

Stmt* Parser::ParseBraces() {
  const Position at = Here();
  llvm::SmallVector<Stmt*, 16> children;
  if (!Expect(Tok::kLeftBrace)) return Sequence(children, at);
  while (Before(Tok::kRightBrace)) {
    const TokenIndex start = index_;
    children.push_back(ParseStatement());
    Recover(start);
  }
  if (!Accept(Tok::kRightBrace)) Lose(at, "this '{' is never closed");
  return AsScope(Sequence(children, at));
}

bool Parser::AtDeclaration() {
  switch (Peek().kind) {
    case Tok::kStruct:
    case Tok::kClass:
    case Tok::kEnum:
    case Tok::kTypedef:
    case Tok::kUsing:
    case Tok::kStaticAssert:
      return true;
    case Tok::kIdentifier:
      // Two words in a row are a declaration, even if the first is unknown.
      if (At(Tok::kIdentifier, 1) || AtQualifier()) return true;
      if (!At(Tok::kLess, 1) && !At(Tok::kColonColon, 1) && !At(Tok::kLeftParen, 1)) return false;
      break;
    case Tok::kColonColon:
    case Tok::kTypename:
      break;
    default:
      return false;
  }
  // Errors show when it is parsed in earnest.
  const TokenIndex start = index_;
  bool is_declaration = false;
  reporter_.Attempt([&] { is_declaration = TryParseType() != nullptr && !At(Tok::kLeftParen); });
  is_lost_ = false;
  index_ = start;
  return is_declaration;
}

// A declaration, an expression or nothing, with its semicolon.
Stmt* Parser::ParseSimpleStatement(AnnotationList annotations) {
  const Position at = Here();
  llvm::SmallVector<Stmt*, 2> parts;
  if (AtDeclaration()) {
    ParseDeclaration(std::move(annotations), &parts);
  } else if (!Accept(Tok::kSemicolon)) {
    parts.push_back(NewStmt(Kind::kExpression, at));
    parts.back()->value = checker_.Settle(ParseExpression());
    Expect(Tok::kSemicolon, "after the expression");
  }
  return Sequence(parts, at);
}

// The inside of the parentheses after `if`, `while` or `switch`, which may declare a variable.
Expr* Parser::ParseCondition(llvm::SmallVectorImpl<Stmt*>& before) {
  if (!AtDeclaration() || At(Tok::kStaticAssert)) return ParseExpression();
  const Specifiers specifiers = ParseSpecifiers();
  Variable* variable = ParseVariable(specifiers, ParseDeclarator());
  if (variable == nullptr) return checker_.Error();
  if (variable->initializer == nullptr) {
    return checker_.Error(variable->position, "a variable in a condition needs an initializer");
  }
  // The condition assigns it, since a loop tests it anew each time.
  Expr* value = std::exchange(variable->initializer, nullptr);
  const llvm::SaveAndRestore writable(variable->is_const, false);
  before.push_back(NewStmt(Kind::kDeclaration, variable->position));
  before.back()->variable = variable;
  return checker_.Assign(Tok::kEqual, checker_.Reference(*variable, variable->position), value,
                         variable->position);
}

// A chain of `else if`s is one statement, so that its length is not a depth.
Stmt* Parser::ParseIf(Annotations annotations) {
  const auto block = EnterBlock();
  llvm::SmallVector<Stmt*, 2> parts;
  llvm::SmallVector<Stmt*, 4> arms;
  Stmt* otherwise = nullptr;
  while (true) {
    Stmt* arm = arms.emplace_back(NewStmt(Kind::kIf, Take().position));
    arm->annotations = annotations;
    Expect(Tok::kLeftParen, "after 'if'");
    arm->value = checker_.Condition(ParseCondition(parts));
    Expect(Tok::kRightParen, "after the condition");
    arm->body = ParseSubstatement();
    if (!Accept(Tok::kElse)) break;

    const TokenIndex after_else = index_;
    AnnotationList hints;
    ParseAttributes(hints);
    annotations = program_.arena.Copy(hints);
    if (At(Tok::kIf)) continue;
    index_ = after_else;
    otherwise = ParseSubstatement();
    break;
  }
  Stmt* first = arms.front();
  first->children = program_.arena.Copy(llvm::ArrayRef(arms).drop_front());
  first->otherwise = otherwise;
  first->falls_through =
      otherwise == nullptr || otherwise->falls_through ||
      llvm::any_of(arms, [](const Stmt* arm) { return arm->body->falls_through; });
  parts.push_back(first);
  return Sequence(parts, first->position);
}

void Parser::ParseLoopBody(Stmt& loop) {
  bool breaks = false;
  const llvm::SaveAndRestore jumps(jumps_, Jumps{.in_loop = true, .breaks = &breaks});
  loop.body = ParseSubstatement();
  loop.falls_through = breaks;
}

Stmt* Parser::ParseLoop(Annotations annotations) {
  const Token& keyword = Take();
  Stmt* loop = NewStmt(Kind::kLoop, keyword.position);
  loop->annotations = annotations;
  llvm::SmallVector<Stmt*, 2> parts;
  const auto block = EnterBlock();
  if (keyword.kind == Tok::kDo) {
    loop->tests_last = true;
    ParseLoopBody(*loop);
    Expect(Tok::kWhile, "after the body of 'do'");
    loop->value = checker_.Condition(ParseParenthesized());
    Expect(Tok::kSemicolon, "after the condition");
  } else {
    const bool is_for = keyword.kind == Tok::kFor;
    Expect(Tok::kLeftParen, is_for ? "after 'for'" : "after 'while'");
    if (is_for) parts.push_back(ParseSimpleStatement({}));
    if (is_for && program_.options.hlsl_version < 2021) LeakCounters();
    if (!is_for || !At(Tok::kSemicolon)) loop->value = checker_.Condition(ParseCondition(parts));
    if (is_for) Expect(Tok::kSemicolon, "after the condition");
    if (is_for && !At(Tok::kRightParen)) loop->step = checker_.Settle(ParseExpression());
    Expect(Tok::kRightParen, "before the loop's body");
    ParseLoopBody(*loop);
  }
  loop->falls_through |= !IsTrue(loop->value);
  parts.push_back(loop);
  return AsScope(Sequence(parts, loop->position));
}

// Before HLSL 2021, a `for` variable outlives its loop, until another of its name replaces it.
void Parser::LeakCounters() {
  for (const auto& [name, symbols] : scope_->symbols) {
    scope_->parent->symbols[name] = symbols;
    leaked_counters_.insert(symbols.front());
  }
}

Stmt* Parser::ParseSwitch(Annotations annotations) {
  Stmt* stmt = NewStmt(Kind::kSwitch, Take().position);
  stmt->annotations = annotations;
  const auto block = EnterBlock();
  llvm::SmallVector<Stmt*, 2> parts;
  Expect(Tok::kLeftParen, "after 'switch'");
  Expr* selector = checker_.Settle(ParseCondition(parts));
  Expect(Tok::kRightParen, "after the selector");
  const Type* type = selector->type;
  if (!selector->is_error() && (!HasScalars(type) || type->components() != 1)) {
    selector = checker_.Error(selector->position, "cannot switch on '" + type->ToString() + "'");
  }
  const bool is_wide = IsInteger(type->scalar) && BitWidth(type->scalar) >= 32;
  stmt->value =
      checker_.Cast(selector, types_.Get(is_wide ? type->scalar : Scalar::kInt), stmt->position);

  bool breaks = false;
  std::set<std::optional<int64_t>> labels;
  const llvm::SaveAndRestore jumps(
      jumps_, Jumps{jumps_.in_loop, &breaks, scope_, stmt->value->type, &labels});
  llvm::SmallVector<Stmt*, 2> body;
  do {
    body.push_back(ParseStatement());
  } while (body.back()->kind == Kind::kLabel && Before(Tok::kRightBrace));
  stmt->children = program_.arena.Copy(body);
  const bool may_miss = !labels.contains(std::nullopt) && !type->Is(Type::Kind::kEnum);
  stmt->falls_through = breaks || may_miss || body.back()->falls_through;
  parts.push_back(stmt);
  return Sequence(parts, stmt->position);
}

Stmt* Parser::ParseLabel() {
  const Token& keyword = Take();
  Stmt* label = NewStmt(Kind::kLabel, keyword.position);
  if (keyword.kind == Tok::kCase) label->value = ParseAssignment();
  Expect(Tok::kColon, "after the label");
  if (jumps_.switch_scope == nullptr) {
    reporter_.Error(label->position,
                    "'" + Spelling(keyword.kind) + "' must stand directly in a 'switch'");
    return label;
  }
  std::optional<int64_t> number;
  if (label->value != nullptr) {
    number = checker_.ConstantInteger(checker_.Cast(label->value, jumps_.selector, label->position),
                                      "a case's value");
    if (!number) return label;
    label->number = *number;
  }
  if (!jumps_.labels->insert(number).second) {
    reporter_.Error(
        label->position,
        "this 'switch' already has " + (number ? "case " + std::to_string(*number) : "a default"));
  }
  // The label jumps past the declarations before it, so their variables must be in memory.
  for (Scope* scope = scope_; scope != jumps_.switch_scope; scope = scope->parent) {
    for (const auto& entry : scope->symbols) {
      if (auto* variable = entry.second.front()->As<Variable>()) variable->is_written = true;
    }
  }
  return label;
}

Stmt* Parser::ParseJump() {
  const Token& keyword = Take();
  Expect(Tok::kSemicolon, "after '" + Spelling(keyword.kind).str() + "'");
  if (keyword.kind == Tok::kDiscard) return NewStmt(Kind::kDiscard, keyword.position);
  const bool is_break = keyword.kind == Tok::kBreak;
  if (is_break ? jumps_.breaks == nullptr : !jumps_.in_loop) {
    reporter_.Error(keyword.position, is_break ? "'break' is not in a loop or 'switch'"
                                               : "'continue' is not in a loop");
  } else if (is_break) {
    *jumps_.breaks = true;
  }
  Stmt* jump = NewStmt(is_break ? Kind::kBreak : Kind::kContinue, keyword.position);
  jump->falls_through = false;
  return jump;
}

Stmt* Parser::ParseReturn() {
  Stmt* stmt = NewStmt(Kind::kReturn, Take().position);
  stmt->falls_through = false;
  has_return_ = true;
  Function& function = *checker_.function;
  if (IsAuto(function.result)) {
    if (!At(Tok::kSemicolon)) stmt->value = ParseDeduced();
    function.result = stmt->value != nullptr ? stmt->value->type->plain : types_.Void();
  } else if (!At(Tok::kSemicolon)) {
    stmt->value = checker_.Convert(ParseExpression(), function.result);
  } else if (!function.result->Is(Type::Kind::kVoid) && !function.result->Is(Type::Kind::kError)) {
    reporter_.Error(stmt->position, "'" + function.name->text + "' must return a '" +
                                        function.result->ToString() + "'");
  }
  Expect(Tok::kSemicolon, "after 'return'");
  return stmt;
}

}  // namespace weft::hlsl
