// Statements that likely do something else than was meant.

#include <set>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// A label may stand in any block of its switch.
void CollectLabels(llvm::ArrayRef<Stmt*> statements, llvm::SmallVectorImpl<const Stmt*>& labels) {
  for (const Stmt* statement : statements) {
    if (statement->kind == Stmt::Kind::kBlock) CollectLabels(statement->children, labels);
    if (statement->kind == Stmt::Kind::kLabel) labels.push_back(statement);
  }
}

// The first variable whose initializer a later label of the same scope jumps over, and that label.
std::pair<const Variable*, const Stmt*> FindSkipped(llvm::ArrayRef<Stmt*> statements,
                                                    const Variable*& initialized) {
  for (const Stmt* statement : statements) {
    if (statement->kind == Stmt::Kind::kLabel && initialized != nullptr)
      return {initialized, statement};
    if (statement->kind == Stmt::Kind::kDeclaration && !statement->is_scope &&
        statement->variable->initializer != nullptr &&
        statement->variable->storage == Variable::Storage::kLocal) {
      initialized = statement->variable;
    }
    if (statement->kind != Stmt::Kind::kBlock) continue;
    const Variable* outer = initialized;
    if (const auto found = FindSkipped(statement->children, initialized); found.first) return found;
    if (statement->is_scope) initialized = outer;
  }
  return {};
}

// Only the top of an expression is searched, so that the time stays linear.
constexpr unsigned kSearchDepth = 8;

bool Names(const Expr& expr, const Variable* variable, unsigned depth = 0) {
  if (expr.Is(Kind::kVariable)) return expr.variable == variable;
  return depth < kSearchDepth &&
         llvm::any_of(
             expr.operands,
             [&](const Expr* operand) { return Names(*operand, variable, depth + 1); });
}

bool OrdersOperands(const Expr& expr) {
  switch (expr.kind) {
    case Kind::kLogical:
    case Kind::kConditional:
    case Kind::kSelect:
    case Kind::kComma:
    case Kind::kConstruct:
      return true;
    case Kind::kBinary:  // may stand for `&&` or `||`
      return expr.type->scalar == Scalar::kBool && !IsComparisonOperator(expr.op);
    case Kind::kAssign:  // a call's arguments are done before its result is stored
      return WithoutImplicitConversions(*expr.operands[1]).kind >= Kind::kCall &&
             expr.operands[0]->Is(Kind::kVariable);
    default:
      return false;
  }
}

// The first `++` or `--` of a variable in `expr`. Warns if another operand on the way names it too.
const Expr* FindIncrement(Diagnoser& d, const Expr& expr, unsigned depth = 0) {
  if (expr.Is(Kind::kIncrement) && expr.operands[0]->Is(Kind::kVariable)) return &expr;
  if (depth == kSearchDepth) return nullptr;
  for (const Expr* operand : expr.operands) {
    const Expr* found = operand->has_call ? FindIncrement(d, *operand, depth + 1) : nullptr;
    if (found == nullptr) continue;
    const Variable* variable = found->operands[0]->variable;
    const auto clashes = [&](const Expr* other) {
      return other != operand && Names(*other, variable);
    };
    // `i = ++i` stores what is there already.
    const bool is_repeated =
        expr.Is(Kind::kAssign) && !found->is_postfix && expr.operands[0]->Is(Kind::kVariable);
    if (!is_repeated && !OrdersOperands(expr) && llvm::any_of(expr.operands, clashes)) {
      d.reporter.Warning(found->position, "unsequenced",
                         Quote(*variable) + " changes here, and nothing says whether its other " +
                             "use comes before or after that");
    }
    return found;
  }
  return nullptr;
}

}  // namespace

void DiagnoseDiscarded(Diagnoser& d, const Expr& value) {
  if (value.has_call || !value.type->IsNumeric() || Sources::IsFromMacro(value.position)) return;
  const Expr& written = WithoutImplicitConversions(value);
  if (written.Is(Kind::kBinary) && IsComparisonOperator(written.op)) {
    d.reporter.Warning(written.position, "unused-comparison",
                       llvm::Twine("the result of this comparison is not used") +
                           (written.op == Tok::kEqualEqual ? "; '=' would assign" : ""));
  } else if (written.Is(Kind::kBuiltin) && OnlyComputes(*written.builtin)) {
    d.reporter.Warning(written.position, "unused-value",
                       "the result of " + Quote(NameOf(*written.builtin)) +
                           " is not used, and it changes nothing");
  } else if (written.kind < Kind::kLogical && !RootOf(written).Is(Kind::kBuiltin)) {
    d.reporter.Warning(written.position, "unused-value", "this value is not used",
                       {.is_advice = written.Is(Kind::kIndex)});
  }
}

void DiagnoseOrder(Diagnoser& d, const Expr& whole) {
  if (whole.has_call) FindIncrement(d, whole);
}

void DiagnoseCondition(Diagnoser& d, const Expr& condition) {
  DiagnoseUseAsNumber(d, condition);
  if (condition.is_cast) return;
  if (condition.Is(Kind::kAssign) && !condition.is_parenthesized &&
      (condition.op == Tok::kEqual || condition.op == Tok::kPipe)) {
    d.reporter.Warning(condition.position, "parentheses",
                       llvm::Twine("this condition assigns; ") +
                           (condition.op == Tok::kEqual ? "'=='" : "'!='") +
                           " would compare, and parentheses say that it is meant");
  }
  if (condition.is_parenthesized && condition.Is(Kind::kBinary) &&
      condition.op == Tok::kEqualEqual && !Sources::IsFromMacro(condition.range.begin)) {
    const Expr& left = *condition.operands[0];
    if (!left.Is(Kind::kVariable) || left.category != Expr::Category::kWritable) return;
    d.reporter.Warning(condition.position, "parentheses-equality",
                       "this compares, though its parentheses suggest that '=' is meant");
  }
}

void DiagnoseDanglingElse(Diagnoser& d, const Stmt& body) {
  if (body.kind != Stmt::Kind::kIf || (body.otherwise == nullptr && body.children.empty())) return;
  d.reporter.Warning(body.position, "dangling-else",
                     "the 'else' belongs to this inner 'if'; say so with braces");
}

void DiagnoseEmptyBody(Diagnoser& d, const Token& keyword, llvm::ArrayRef<Token> tokens) {
  const Token& semicolon = tokens[1];
  const Token& next = tokens[2];
  const Sources& sources = d.program.sources;
  if (next.kind == Tok::kElse || !sources.AreNeighbours(tokens[0].position, semicolon.position)) {
    return;
  }
  // A loop may do all its work in its head, unless what follows looks like its body.
  if ((keyword.kind == Tok::kFor || keyword.kind == Tok::kWhile) && next.kind != Tok::kLeftBrace &&
      (next.kind == Tok::kRightBrace ||
       sources.Find(next.position).column <= sources.Find(keyword.position).column)) {
    return;
  }
  d.reporter.Warning(semicolon.position, "empty-body",
                     "this ';' is the whole body of the " + Quote(keyword.kind));
}

void DiagnoseSwitch(Diagnoser& d, const Stmt& statement, const Type* selector) {
  const Variable* initialized = nullptr;
  if (const auto [variable, label] = FindSkipped(statement.children, initialized); label) {
    d.reporter.Tolerate(label->position, "this label jumps past the initializer of " +
                                             Quote(*variable) + "; put braces around its case");
  }
  if (selector->Is(Type::Kind::kScalar) && selector->scalar == Scalar::kBool) {
    d.reporter.Warning(statement.position, "switch-bool", "this 'switch' is on a bool");
  } else if (IsFloat(selector->scalar)) {
    d.reporter.Warning(statement.position, "switch",
                       "a 'switch' is on an integer; this one drops the fraction", kAdvice);
  }

  llvm::SmallVector<const Stmt*, 16> labels;
  CollectLabels(statement.children, labels);
  std::set<uint32_t> handled;
  bool has_default = false;
  for (const Stmt* label : labels) {
    has_default |= label->value == nullptr;
    if (label->value == nullptr) continue;
    handled.insert(static_cast<uint32_t>(label->number));
    if (label->value->type->plain != selector->plain) DiagnoseUseAsNumber(d, *label->value);
    if (label->value->Is(Kind::kInteger) &&
        !llvm::isUIntN(BitWidth(statement.value->type->scalar), label->value->integer)) {
      d.reporter.Warning(label->position, "switch",
                         "this value is too large, so this is case " + llvm::Twine(label->number),
                         kAdvice);
    }
    if (label->value->type->IsNumeric() && IsFloat(label->value->type->scalar)) {
      d.reporter.Tolerate(label->position, "a case's value must be an integer; this is case " +
                                               llvm::Twine(label->number));
    }
  }
  if (has_default || !selector->Is(Type::Kind::kEnum)) return;
  const Variable* missing = nullptr;
  for (const auto& entry : AsUserRecord(selector)->members->symbols.entries()) {
    const Variable* item = entry.symbols.front()->As<Variable>();
    if (item == nullptr) continue;
    if (handled.contains(static_cast<uint32_t>(item->initializer->integer))) continue;
    if (missing == nullptr || item->position < missing->position) missing = item;
  }
  if (missing != nullptr) {
    d.reporter.Warning(
        statement.position, "switch",
        "this 'switch' has no default, and no case for " + Quote(missing->name->text));
  }
}

}  // namespace weft::hlsl
