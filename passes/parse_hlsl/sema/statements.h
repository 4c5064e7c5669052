// Builds statements. Each knows whether control may reach its end, which tells of a missing
// `return`.

#ifndef PASSES_PARSE_HLSL_SEMA_STATEMENTS_H_
#define PASSES_PARSE_HLSL_SEMA_STATEMENTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

using Stmts = llvm::SmallVectorImpl<Stmt*>;

Stmt* NewStmt(Sema& sema, Stmt::Kind kind, Position at);
// One statement that does these in turn.
Stmt* Sequence(Sema& sema, llvm::ArrayRef<Stmt*> children, Position at);
// The same, and their variables end with it.
Stmt* Block(Sema& sema, llvm::ArrayRef<Stmt*> children, Position at);

Stmt* ExpressionStmt(Sema& sema, Expr* value, Position at);
Stmt* DeclarationStmt(Sema& sema, Variable& variable);
// The value of a condition that declares a variable. The declaration goes to `before`.
Expr* DeclaredCondition(Sema& sema, Variable& variable, Stmts& before);
// The condition of an `if` or a loop.
Expr* CheckTest(Sema& sema, Expr* condition);

// Makes the first of `arms` the whole chain of `else if`s, so that its length is not a depth.
Stmt* JoinArms(Sema& sema, llvm::ArrayRef<Stmt*> arms, Stmt* otherwise);

// The body of an `if` or a loop, which is a scope even without braces. No label may stand in it.
Stmt* CheckSubstatement(Sema& sema, llvm::function_ref<Stmt*()> read);
void CheckLoopBody(Sema& sema, Stmt& loop, llvm::function_ref<Stmt*()> read);
// After the first part of a `for`.
void NoteCounters(Sema& sema);
// Once it has its condition and its body.
void FinishLoop(Stmt& loop);

// `read` appends the statements of the body.
void CheckSwitch(Sema& sema, Stmt& stmt, Expr* selector, llvm::function_ref<void(Stmts&)> read);
// `case value:`, or without a value, `default:`.
Stmt* CheckLabel(Sema& sema, Expr* value, Position at);
// `break`, `continue` or `discard`.
Stmt* CheckJump(Sema& sema, Stmt::Kind kind, Position at);
// The value may be null.
Stmt* CheckReturn(Sema& sema, Expr* value, Position at);

// The arguments are a condition, and maybe a message.
void CheckStaticAssert(Sema& sema, llvm::ArrayRef<Expr*> arguments, Position at);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_STATEMENTS_H_
