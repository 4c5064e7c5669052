// Finds the mistakes that do not keep a program from having a type: what DXC warns of, and what it
// refuses though weft can give it a meaning. Each piece is shown to it as that is built. It changes
// nothing, so no result depends on it. docs/warnings.md lists the warnings.

#ifndef PASSES_PARSE_HLSL_DIAGNOSE_DIAGNOSE_H_
#define PASSES_PARSE_HLSL_DIAGNOSE_DIAGNOSE_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/constants/evaluator.h"
#include "passes/parse_hlsl/syntax/program.h"

namespace weft::hlsl {

struct Diagnoser {
  Program& program;
  Reporter& reporter;
  Evaluator& evaluator;
};

// common.cc

// For what HLSL 202x drops. DXC still takes it under that name, so it is an error only in 202y.
void DiagnoseRemoved(Diagnoser& d, Position at, const llvm::Twine& what);

// attributes.cc

// `row` is null if there is none of that name. Gives how many of the arguments count, or nothing if
// the attribute cannot be used.
std::optional<size_t> DiagnoseAttribute(Diagnoser& d, const AttributeRow* row, llvm::StringRef name,
                                        llvm::ArrayRef<Expr*> arguments, Position at);
// Attributes that stand on one of AttributeRow::Places, or with 0, on another statement.
void DiagnosePlacement(Diagnoser& d, Annotations annotations, uint16_t place);

// qualifiers.cc

// A word such as `static` or `row_major`, as a declaration has it.
struct QualifierUse {
  const Name* word;
  Position position;
  bool follows_type;
};
void DiagnoseQualifiers(Diagnoser& d, llvm::ArrayRef<QualifierUse> uses, const Type* type,
                        uint16_t place);

// Which stages read a field of a ray payload, or write it.
struct PayloadAccess {
  bool is_write;
  const Name* stage;
  Position position;
};
void DiagnosePayloadAccess(Diagnoser& d, llvm::ArrayRef<PayloadAccess> accesses,
                           const Scope& scope);

// declarations.cc

// The name of what is being declared.
void DiagnoseName(Diagnoser& d, const Symbol& symbol);
// The type that a declaration begins with, unless that is of an array or in a template.
void DiagnoseDeclaredType(Diagnoser& d, const Type* type, Position at);
void DiagnoseObjectType(Diagnoser& d, const Type* type, llvm::ArrayRef<TemplateArgument> arguments,
                        Position at);
// Before the variable enters its scope. `block` is the cbuffer that it is in, if any.
void DiagnoseVariable(Diagnoser& d, const Variable& variable, llvm::ArrayRef<QualifierUse> uses,
                      const BufferBlock* block);
void DiagnoseBufferBlock(Diagnoser& d, const BufferBlock& block);
void DiagnoseEnumerator(Diagnoser& d, const Variable& enumerator);
// A `for` loop's variable outlives it, and takes the place of `outer`.
void DiagnoseLeakedCounter(Diagnoser& d, const Symbol& counter, const Symbol& outer);

// functions.cc

// `earlier` is null for a function's first declaration.
void DiagnoseFunction(Diagnoser& d, const Function& function, const Function* earlier,
                      const Scope& owner);

// expressions.cc; operands are as written, before their conversions.

void DiagnoseNumber(Diagnoser& d, llvm::StringRef spelling, const Expr& number);
void DiagnoseOperator(Diagnoser& d, Tok op, const Expr& left, const Expr& right, Position at);
void DiagnoseAssignment(Diagnoser& d, Tok op, const Expr& target, const Expr& value, Position at);
void DiagnoseChoice(Diagnoser& d, const Expr& condition, const Expr& yes, Position at);
void DiagnoseSubscript(Diagnoser& d, const Type* container, const Expr& index);
void DiagnoseImplicitConversion(Diagnoser& d, const Expr& value, const Type* to);
// `function` is the one whose body has the write, if any.
void DiagnoseWrite(Diagnoser& d, const Expr& target, const Function* function);

// calls.cc

void DiagnoseArgument(Diagnoser& d, const Expr& argument, const Variable& parameter);
// A built-in function, or a method of `object`, is given some.
void DiagnoseBuiltinTemplateArguments(Diagnoser& d, llvm::StringRef name, const Type* object,
                                      Position at);
void DiagnoseBuiltinArguments(Diagnoser& d, llvm::StringRef name, llvm::ArrayRef<Expr*> arguments);

// statements.cc

void DiagnoseDiscarded(Diagnoser& d, const Expr& value);
// Of an expression that is part of no other.
void DiagnoseOrder(Diagnoser& d, const Expr& whole);
// Of an `if` or a loop.
void DiagnoseCondition(Diagnoser& d, const Expr& condition);
// The tokens are the `)` after `keyword`, a semicolon, and what follows that.
void DiagnoseEmptyBody(Diagnoser& d, const Token& keyword, llvm::ArrayRef<Token> tokens);
// The body, without braces, of an `if` that has no `else`.
void DiagnoseDanglingElse(Diagnoser& d, const Stmt& body);
void DiagnoseSwitch(Diagnoser& d, const Stmt& statement, const Type* selector);

// unset_values.cc

// Looks for variables and results that lack a value, in a body without errors.
void DiagnoseBody(Diagnoser& d, const Function& function, bool has_return);
// Once the variable has its initializer, if any.
void DiagnoseInitialValue(Diagnoser& d, const Variable& variable);

// entry_points.cc

// Checks the entry points, and what is a mistake only where they reach it.
void DiagnoseEntryPoints(Program& program);
// Whether that would, of a function that no entry point reaches.
bool MayWarnOfRecursion(const Program& program);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_DIAGNOSE_DIAGNOSE_H_
