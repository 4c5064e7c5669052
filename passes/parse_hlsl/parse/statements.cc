// Statements.

#include "passes/parse_hlsl/sema/statements.h"

#include <optional>
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

using Kind = Stmt::Kind;

Stmt* ParseStatement(Parser& p);

// Braces around one statement are that statement, which keeps its own range.
Stmt* Spanning(Parser& p, Position begin, Stmt* stmt) {
  if (stmt->range.begin == Position::kNone) stmt->range = p.Since(begin);
  return stmt;
}

// `keyword` is that of the `if` or loop whose head has just ended, if there is one.
Stmt* ParseSubstatement(Parser& p, const Token* keyword = nullptr) {
  if (keyword != nullptr && p.At(Tok::kSemicolon)) {
    DiagnoseEmptyBody(p.sema.diagnoser, *keyword, p.tokens().slice(p.index - 1, 3));
  }
  return CheckSubstatement(
      p.sema, [&] { return p.At(Tok::kLeftBrace) ? ParseBraces(p) : ParseStatement(p); });
}

bool AtDeclaration(Parser& p) {
  switch (p.Peek().kind) {
    case Tok::kStruct:
    case Tok::kClass:
    case Tok::kEnum:
    case Tok::kTypedef:
    case Tok::kUsing:
    case Tok::kStaticAssert:
      return true;
    case Tok::kIdentifier:
      if (AtStaticAssert(p)) return true;
      // Two words in a row are a declaration, even if the first is unknown.
      if (p.At(Tok::kIdentifier, 1) || AtQualifier(p)) return true;
      if (!p.At(Tok::kLess, 1) && !p.At(Tok::kColonColon, 1) && !p.At(Tok::kLeftParen, 1)) {
        return false;
      }
      break;
    case Tok::kColonColon:
    case Tok::kTypename:
      break;
    default:
      return false;
  }
  // Errors show when it is parsed in earnest.
  const Cursor::Bookmark start(p);
  bool is_declaration = false;
  p.sema.reporter.Attempt(
      [&] { is_declaration = TryParseType(p) != nullptr && !p.At(Tok::kLeftParen); });
  return is_declaration;
}

// A declaration, an expression or nothing, with its semicolon.
Stmt* ParseSimpleStatement(Parser& p, AnnotationList annotations) {
  const Position at = p.Here();
  llvm::SmallVector<Stmt*, 2> parts;
  if (AtDeclaration(p)) {
    ParseDeclaration(p, std::move(annotations), &parts);
  } else if (!p.Accept(Tok::kSemicolon)) {
    parts.push_back(ExpressionStmt(p.sema, ParseExpression(p), at));
    p.Expect(Tok::kSemicolon, "after the expression");
  }
  return Spanning(p, at, Sequence(p.sema, parts, at));
}

// The inside of the parentheses after `if`, `while` or `switch`, which may declare a variable.
Expr* ParseCondition(Parser& p, Stmts& before) {
  if (!AtDeclaration(p) || AtStaticAssert(p)) return ParseExpression(p);
  const Specifiers specifiers = ParseSpecifiers(p);
  Variable* variable = ParseVariable(p, specifiers, ParseDeclarator(p));
  return variable != nullptr ? DeclaredCondition(p.sema, *variable, before) : MakeError(p.sema);
}

// Whether the attributes suit the statement at the cursor. A declaration sees to its own.
void DiagnoseHints(Parser& p, const AnnotationList& hints) {
  if (hints.empty() || AtDeclaration(p)) return;
  const bool is_loop = p.At(Tok::kFor) || p.At(Tok::kWhile) || p.At(Tok::kDo);
  DiagnosePlacement(p.sema.diagnoser, hints,
                    is_loop              ? AttributeRow::kOnLoop
                    : p.At(Tok::kIf)     ? AttributeRow::kOnIf
                    : p.At(Tok::kSwitch) ? AttributeRow::kOnSwitch
                                         : 0);
}

// Takes the keyword that begins a statement with hints.
Stmt* BeginStatement(Parser& p, Kind kind, const AnnotationList& hints) {
  Stmt* stmt = NewStmt(p.sema, kind, p.Take().position);
  stmt->annotations = p.sema.program.arena.Copy(hints);
  return stmt;
}

bool AtConstexprIf(Parser& p) {
  return p.Has(kHlsl202y) && p.At(Tok::kIf) && p.AtWord("constexpr", 1);
}

void SkipStatement(Parser& p) {
  const Nesting nesting(p.statement_depth, kMaxStatementNesting, "statements", p.sema.reporter,
                        p.Here());
  while (p.At(Tok::kLeftSquare)) p.SkipBalanced();
  const Tok keyword = p.Peek().kind;
  if (keyword == Tok::kLeftBrace) return p.SkipBalanced();
  if (llvm::is_contained({Tok::kIf, Tok::kFor, Tok::kWhile, Tok::kSwitch}, keyword)) {
    p.index += AtConstexprIf(p) ? 2 : 1;
    p.SkipBalanced();
    SkipStatement(p);
    if (keyword == Tok::kIf && p.Accept(Tok::kElse)) SkipStatement(p);
    return;
  }
  if (p.Accept(Tok::kDo)) SkipStatement(p);
  while (p.Before(Tok::kSemicolon) && !p.At(Tok::kRightBrace)) p.SkipBalanced();
  p.Expect(Tok::kSemicolon, "after the statement");
}

// In a template's instance, the side that is not taken need not make sense.
Stmt* ParseConstexprIf(Parser& p) {
  const auto block = p.sema.EnterBlock();
  const Position at = p.Take().position;
  p.Take();
  const std::optional<int64_t> holds = ConstantInteger(
      p.sema, CheckTest(p.sema, ParseParenthesized(p)), "the condition of 'if constexpr'");
  llvm::SmallVector<Stmt*, 1> taken;
  for (const int64_t side : {1, 0}) {
    if (side == 0 && !p.Accept(Tok::kElse)) break;
    if (holds == side) {
      taken.push_back(ParseSubstatement(p));
    } else if (IsInInstance(p.sema.scope)) {
      SkipStatement(p);
    } else {
      const llvm::SaveAndRestore result(p.sema.function->result);  // `auto` takes nothing from it
      ParseSubstatement(p);
    }
  }
  return Block(p.sema, taken, at);
}

Stmt* ParseIf(Parser& p, AnnotationList hints) {
  if (AtConstexprIf(p)) return ParseConstexprIf(p);
  const auto block = p.sema.EnterBlock();
  llvm::SmallVector<Stmt*, 2> parts;
  llvm::SmallVector<Stmt*, 4> arms;
  Stmt* otherwise = nullptr;
  while (otherwise == nullptr) {
    const Token& keyword = p.Peek();
    Stmt* arm = arms.emplace_back(BeginStatement(p, Kind::kIf, hints));
    p.Expect(Tok::kLeftParen, "after 'if'");
    arm->value = CheckTest(p.sema, ParseCondition(p, parts));
    p.Expect(Tok::kRightParen, "after the condition");
    const bool has_braces = p.At(Tok::kLeftBrace);
    arm->body = ParseSubstatement(p, &keyword);
    if (!p.Accept(Tok::kElse)) {
      if (!has_braces && !arm->body->is_scope) DiagnoseDanglingElse(p.sema.diagnoser, *arm->body);
      break;
    }

    const TokenIndex after_else = p.index;
    hints.clear();
    ParseAttributes(p, hints);
    DiagnoseHints(p, hints);
    if (p.At(Tok::kIf) && !AtConstexprIf(p)) continue;
    p.index = after_else;
    otherwise = ParseSubstatement(p);
  }
  for (Stmt* arm : arms) Spanning(p, arm->position, arm);
  parts.push_back(JoinArms(p.sema, arms, otherwise));
  return Sequence(p.sema, parts, arms.front()->position);
}

// The parentheses after `for` or `while`.
void ParseLoopHead(Parser& p, Stmt& loop, bool is_for, Stmts& before) {
  p.Expect(Tok::kLeftParen, is_for ? "after 'for'" : "after 'while'");
  if (is_for) {
    before.push_back(ParseSimpleStatement(p, {}));
    NoteCounters(p.sema);
  }
  if (!is_for || !p.At(Tok::kSemicolon)) loop.value = CheckTest(p.sema, ParseCondition(p, before));
  if (is_for) {
    p.Expect(Tok::kSemicolon, "after the condition");
    if (!p.At(Tok::kRightParen)) loop.step = Settle(p.sema, ParseExpression(p));
  }
  p.Expect(Tok::kRightParen, "before the loop's body");
}

Stmt* ParseLoop(Parser& p, const AnnotationList& hints) {
  const Token& keyword = p.Peek();
  Stmt* loop = BeginStatement(p, Kind::kLoop, hints);
  loop->tests_last = keyword.kind == Tok::kDo;
  llvm::SmallVector<Stmt*, 2> parts;
  const auto block = p.sema.EnterBlock();
  if (!loop->tests_last) ParseLoopHead(p, *loop, keyword.kind == Tok::kFor, parts);
  CheckLoopBody(p.sema, *loop,
                [&] { return ParseSubstatement(p, loop->tests_last ? nullptr : &keyword); });
  if (loop->tests_last) {
    p.Expect(Tok::kWhile, "after the body of 'do'");
    loop->value = CheckTest(p.sema, ParseParenthesized(p));
    p.Expect(Tok::kSemicolon, "after the condition");
  }
  FinishLoop(*loop);
  parts.push_back(Spanning(p, loop->position, loop));
  return Block(p.sema, parts, loop->position);
}

Stmt* ParseSwitch(Parser& p, const AnnotationList& hints) {
  Stmt* stmt = BeginStatement(p, Kind::kSwitch, hints);
  const auto block = p.sema.EnterBlock();
  llvm::SmallVector<Stmt*, 2> parts;
  p.Expect(Tok::kLeftParen, "after 'switch'");
  Expr* selector = ParseCondition(p, parts);
  p.Expect(Tok::kRightParen, "after the selector");
  CheckSwitch(p.sema, *stmt, selector, [&](Stmts& body) {
    do {
      body.push_back(ParseStatement(p));
    } while (body.back()->kind == Kind::kLabel && p.Before(Tok::kRightBrace));
  });
  parts.push_back(Spanning(p, stmt->position, stmt));
  return Sequence(p.sema, parts, stmt->position);
}

Stmt* ParseLabel(Parser& p) {
  const Token& keyword = p.Take();
  Expr* value = keyword.kind == Tok::kCase ? ParseAssignment(p) : nullptr;
  p.Expect(Tok::kColon, "after the label");
  return CheckLabel(p.sema, value, keyword.position);
}

Stmt* ParseJump(Parser& p, Kind kind) {
  const Token& keyword = p.Take();
  p.Expect(Tok::kSemicolon, "after '" + Spelling(keyword.kind).str() + "'");
  return CheckJump(p.sema, kind, keyword.position);
}

Stmt* ParseReturn(Parser& p) {
  const Position at = p.Take().position;
  Stmt* stmt = CheckReturn(p.sema, p.At(Tok::kSemicolon) ? nullptr : ParseExpression(p), at);
  p.Expect(Tok::kSemicolon, "after 'return'");
  return stmt;
}

Stmt* ParseBareStatement(Parser& p, AnnotationList& annotations) {
  switch (p.Peek().kind) {
    case Tok::kLeftBrace: {
      const auto block = p.sema.EnterBlock();
      return ParseBraces(p);
    }
    case Tok::kIf:
      return ParseIf(p, std::move(annotations));
    case Tok::kFor:
    case Tok::kWhile:
    case Tok::kDo:
      return ParseLoop(p, annotations);
    case Tok::kSwitch:
      return ParseSwitch(p, annotations);
    case Tok::kCase:
    case Tok::kDefault:
      return ParseLabel(p);
    case Tok::kBreak:
      return ParseJump(p, Kind::kBreak);
    case Tok::kContinue:
      return ParseJump(p, Kind::kContinue);
    case Tok::kDiscard:
      return ParseJump(p, Kind::kDiscard);
    case Tok::kReturn:
      return ParseReturn(p);
    default:
      return ParseSimpleStatement(p, std::move(annotations));
  }
}

Stmt* ParseStatement(Parser& p) {
  const Nesting nesting(p.statement_depth, kMaxStatementNesting, "statements", p.sema.reporter,
                        p.Here());
  AnnotationList annotations;
  ParseAttributes(p, annotations);
  DiagnoseHints(p, annotations);
  const Position begin = p.Here();
  return Spanning(p, begin, ParseBareStatement(p, annotations));
}

}  // namespace

Stmt* ParseBraces(Parser& p) {
  const Position at = p.Here();
  llvm::SmallVector<Stmt*, 16> children;
  if (p.Expect(Tok::kLeftBrace)) {
    while (p.Before(Tok::kRightBrace)) {
      const TokenIndex start = p.index;
      children.push_back(ParseStatement(p));
      p.Recover(start);
    }
    if (!p.Accept(Tok::kRightBrace)) p.Lose(at, "this '{' is never closed");
  }
  return Spanning(p, at, Block(p.sema, children, at));
}

}  // namespace weft::hlsl
