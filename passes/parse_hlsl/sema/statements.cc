#include "passes/parse_hlsl/sema/statements.h"

#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/operators.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {
namespace {

using Kind = Stmt::Kind;

bool IsTrue(const Expr* condition) {
  if (condition == nullptr) return true;
  if (condition->Is(Expr::Kind::kConvert)) condition = condition->operands[0];
  return condition->Is(Expr::Kind::kInteger) && condition->integer != 0;
}

// A label jumps past the declarations before it, so their variables must be in memory.
void MarkSkippedVariables(Sema& sema) {
  for (Scope* scope = sema.scope; scope != sema.jumps.switch_scope; scope = scope->parent) {
    for (const auto& entry : scope->symbols.entries()) {
      if (auto* variable = entry.symbols.front()->As<Variable>()) variable->is_written = true;
    }
  }
}

}  // namespace

Stmt* NewStmt(Sema& sema, Kind kind, Position at) {
  return sema.program.arena.New(Stmt{.kind = kind, .position = at});
}

Stmt* Sequence(Sema& sema, llvm::ArrayRef<Stmt*> children, Position at) {
  if (children.size() == 1) return children[0];
  Stmt* block = NewStmt(sema, Kind::kBlock, at);
  block->children = sema.program.arena.Copy(children);
  for (const Stmt* child : children) {
    block->falls_through =
        child->kind == Kind::kLabel || (block->falls_through && child->falls_through);
  }
  return block;
}

Stmt* Block(Sema& sema, llvm::ArrayRef<Stmt*> children, Position at) {
  Stmt* block = Sequence(sema, children, at);
  block->is_scope = true;
  return block;
}

Stmt* ExpressionStmt(Sema& sema, Expr* value, Position at) {
  DiagnoseDiscarded(sema.diagnoser, *value);
  DiagnoseOrder(sema.diagnoser, *value);
  Stmt* stmt = NewStmt(sema, Kind::kExpression, at);
  stmt->value = Settle(sema, value);
  return stmt;
}

Stmt* DeclarationStmt(Sema& sema, Variable& variable) {
  Stmt* stmt = NewStmt(sema, Kind::kDeclaration, variable.position);
  stmt->variable = &variable;
  stmt->range = variable.range;
  return stmt;
}

Expr* DeclaredCondition(Sema& sema, Variable& variable, Stmts& before) {
  const Position at = variable.position;
  if (variable.initializer == nullptr) {
    return MakeError(sema, at, "a variable in a condition needs an initializer");
  }
  // The condition assigns it, since a loop tests it anew each time.
  Expr* value = std::exchange(variable.initializer, nullptr);
  const llvm::SaveAndRestore writable(variable.is_const, false);
  before.push_back(DeclarationStmt(sema, variable));
  Expr* target = CheckReference(sema, variable, at);
  target->range = variable.range;
  Expr* assignment = CheckAssign(sema, Tok::kEqual, target, value, at);
  assignment->is_parenthesized = true;  // which says that it is meant
  return assignment;
}

Expr* CheckTest(Sema& sema, Expr* condition) {
  DiagnoseCondition(sema.diagnoser, *condition);
  return Condition(sema, condition);
}

Stmt* JoinArms(Sema& sema, llvm::ArrayRef<Stmt*> arms, Stmt* otherwise) {
  Stmt* first = arms.front();
  first->children = sema.program.arena.Copy(arms.drop_front());
  first->otherwise = otherwise;
  first->falls_through =
      otherwise == nullptr || otherwise->falls_through ||
      llvm::any_of(arms, [](const Stmt* arm) { return arm->body->falls_through; });
  return first;
}

Stmt* CheckSubstatement(Sema& sema, llvm::function_ref<Stmt*()> read) {
  const llvm::SaveAndRestore<Scope*> labels(sema.jumps.switch_scope, nullptr);
  const auto block = sema.EnterBlock();
  sema.scope->is_body = true;
  return read();
}

void CheckLoopBody(Sema& sema, Stmt& loop, llvm::function_ref<Stmt*()> read) {
  bool breaks = false;
  const llvm::SaveAndRestore jumps(sema.jumps, Jumps{.in_loop = true, .breaks = &breaks});
  loop.body = read();
  loop.falls_through = breaks;
}

// Before HLSL 2021, a `for` variable outlives its loop, until another of its name replaces it.
void NoteCounters(Sema& sema) {
  if (sema.program.options.hlsl_version >= 2021) return;
  for (const auto& [name, symbols] : sema.scope->symbols.entries()) {
    SymbolMap& outer = sema.scope->parent->symbols;
    if (const Overloads hidden = outer.Find(name); !hidden.empty()) {
      DiagnoseLeakedCounter(sema.diagnoser, *symbols.front(), *hidden.front());
    }
    outer.Set(sema.program.arena, name, symbols);
    sema.leaked_counters.insert(symbols.front());
  }
}

void FinishLoop(Stmt& loop) { loop.falls_through |= !IsTrue(loop.value); }

void CheckSwitch(Sema& sema, Stmt& stmt, Expr* selector, llvm::function_ref<void(Stmts&)> read) {
  selector = Settle(sema, selector);
  const Type* type = selector->type;
  if (!selector->is_error() && (!HasScalars(type) || type->components() != 1)) {
    selector = MakeError(sema, selector->position, "cannot switch on " + Quoted(type));
  }
  const bool is_wide = IsInteger(type->scalar) && BitWidth(type->scalar) >= 32;
  stmt.value =
      Cast(sema, selector, sema.types.Get(is_wide ? type->scalar : Scalar::kInt), stmt.position);

  bool breaks = false;
  std::set<std::optional<int64_t>> labels;
  const llvm::SaveAndRestore jumps(
      sema.jumps, Jumps{sema.jumps.in_loop, &breaks, sema.scope, stmt.value->type, &labels});
  llvm::SmallVector<Stmt*, 2> body;
  read(body);
  stmt.children = sema.program.arena.Copy(body);
  const bool may_miss = !labels.contains(std::nullopt) && !type->Is(Type::Kind::kEnum);
  stmt.falls_through = breaks || may_miss || body.back()->falls_through;
  if (!stmt.value->is_error()) DiagnoseSwitch(sema.diagnoser, stmt, type);
}

Stmt* CheckLabel(Sema& sema, Expr* value, Position at) {
  Stmt* label = NewStmt(sema, Kind::kLabel, at);
  label->value = value;
  if (sema.jumps.switch_scope == nullptr) {
    sema.reporter.Error(at, llvm::Twine(value != nullptr ? "'case'" : "'default'") +
                                " must stand directly in a 'switch'");
    return label;
  }
  std::optional<int64_t> number;
  if (value != nullptr) {
    number = ConstantInteger(sema, Cast(sema, value, sema.jumps.selector, at), "a case's value");
    if (!number) return label;
    label->number = *number;
  }
  if (!sema.jumps.labels->insert(number).second) {
    sema.reporter.Error(at, "this 'switch' already has " +
                                (number ? "case " + std::to_string(*number) : "a default"));
  }
  MarkSkippedVariables(sema);
  return label;
}

Stmt* CheckJump(Sema& sema, Kind kind, Position at) {
  if (kind == Kind::kContinue && !sema.jumps.in_loop) {
    sema.reporter.Error(at, "'continue' is not in a loop");
  } else if (kind == Kind::kBreak && sema.jumps.breaks == nullptr) {
    sema.reporter.Error(at, "'break' is not in a loop or 'switch'");
  } else if (kind == Kind::kBreak) {
    *sema.jumps.breaks = true;
  }
  Stmt* jump = NewStmt(sema, kind, at);
  jump->falls_through = kind == Kind::kDiscard;
  return jump;
}

Stmt* CheckReturn(Sema& sema, Expr* value, Position at) {
  Stmt* stmt = NewStmt(sema, Kind::kReturn, at);
  stmt->falls_through = false;
  sema.has_return = true;
  Function& function = *sema.function;
  if (IsAuto(function.result)) {
    if (value != nullptr) stmt->value = DeducedValue(sema, value);
    function.result = value != nullptr ? stmt->value->type->plain : sema.types.Void();
  } else if (value != nullptr) {
    DiagnoseOrder(sema.diagnoser, *value);
    stmt->value = Convert(sema, value, function.result);
  } else if (!function.result->Is(Type::Kind::kVoid) && !function.result->Is(Type::Kind::kError)) {
    sema.reporter.Error(at,
                        "'" + function.name->text + "' must return a " + Quoted(function.result));
  }
  return stmt;
}

void CheckStaticAssert(Sema& sema, llvm::ArrayRef<Expr*> arguments, Position at) {
  if (arguments.empty()) return sema.reporter.Error(at, "the assertion has no condition");
  if (ConstantInteger(sema, Condition(sema, arguments[0]), "the assertion's condition") != 0)
    return;
  const bool has_text = arguments.size() > 1 && arguments[1]->Is(Expr::Kind::kString);
  sema.reporter.Error(
      at, "static assertion failed" + (has_text ? ": " + arguments[1]->text->text.str() : ""));
}

}  // namespace weft::hlsl
