// The grammar, by recursive descent: a function for each production, which takes tokens and hands
// what they say to sema/. HLSL, like C++, cannot be parsed without knowing what its names are, so
// the productions also ask sema what a name means. This lists those that several files use.

#ifndef PASSES_PARSE_HLSL_PARSE_PARSER_H_
#define PASSES_PARSE_HLSL_PARSE_PARSER_H_

#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "passes/parse_hlsl/parse/cursor.h"
#include "passes/parse_hlsl/parse/known_declarations.h"
#include "passes/parse_hlsl/parse/replay.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/syntax/nesting.h"

namespace weft::hlsl {

struct Parser : Cursor {
  Parser(Program& program, llvm::ArrayRef<Token> padded, Memo* memo, bool may_skip)
      : Cursor(padded, program.reporter),
        replay(*this),
        sema(program, replay, index),
        known(memo, sema, tokens(), may_skip) {}

  Nesting NestType() { return {type_depth, kMaxTypeNesting, "types", sema.reporter, Here()}; }

  bool Has(unsigned version) const { return sema.program.options.hlsl_version >= version; }

  // Notes syntax that DXC has only from that version of HLSL on.
  void Require(unsigned version, llvm::StringRef what) {
    if (Has(version)) return;
    sema.reporter.Extension(
        Here(), what + " before HLSL " + (version > 2021 ? "202x" : std::to_string(version)));
  }

  Replay replay;
  Sema sema;
  KnownDeclarations known;

  bool in_angles = false;  // where `>` closes template arguments
  llvm::DenseSet<std::pair<TokenIndex, Scope*>> not_types;
  unsigned statement_depth = 0;
  unsigned expression_depth = 0;
  unsigned chain_depth = 0;
  unsigned type_depth = 0;
};

// annotations.cc
void ParseAttributeLists(Parser& p, AnnotationList& annotations);
inline void ParseAttributes(Parser& p, AnnotationList& annotations) {
  if (p.At(Tok::kLeftSquare)) ParseAttributeLists(p, annotations);
}
void ParseSemantics(Parser& p, AnnotationList& annotations);
void SkipEffectSyntax(Parser& p);

// types.cc
Resolved ParseName(Parser& p);
// Gives the resolved name its type, if it has one, parsing the template arguments.
void ParseTypeArguments(Parser& p, Resolved& resolved);
bool AtQualifier(Parser& p);
Specifiers ParseSpecifiers(Parser& p, AnnotationList annotations = {});
const Type* ParseType(Parser& p);
// A type without a name after it, as in a cast; or null with the cursor unmoved. An instance of a
// template may still be incomplete.
const Type* TryParseType(Parser& p);
const Type* ParseArrayBounds(Parser& p, const Type* element);

// expressions.cc
Expr* ParseExpression(Parser& p);
Expr* ParseAssignment(Parser& p);
// Of operators that bind at least as tightly as `lowest`, which is 1 for `||`.
Expr* ParseBinary(Parser& p, int lowest = 1);
Expr* ParseParenthesized(Parser& p);
Expr* ParseSubscript(Parser& p);
llvm::SmallVector<Expr*, 4> ParseArguments(Parser& p);
Expr* ParseInitializer(Parser& p, const Type* type);
// A name or `operator+`; null after an error.
const Name* ParseUnqualifiedName(Parser& p, llvm::StringRef what);

// A cast, or anything that binds more tightly.
Expr* ParseUnary(Parser& p);
// The operator at the cursor, which this takes; or Tok::kEnd.
Tok AcceptBinaryOperator(Parser& p);

// statements.cc
Stmt* ParseBraces(Parser& p);

// declarations.cc
bool AtStaticAssert(Parser& p);
void ParseDeclarations(Parser& p, Tok closer);
// Adds a statement to `locals` for each variable declared in a function.
void ParseDeclaration(Parser& p, AnnotationList annotations = {},
                      llvm::SmallVectorImpl<Stmt*>* locals = nullptr);
Declarator ParseDeclarator(Parser& p);
// What follows the name in `using Name [[attributes]] = type`.
const Type* ParseAliased(Parser& p);
// What follows the declarator. Null unless that declares a new variable.
Variable* ParseVariable(Parser& p, const Specifiers& specifiers, const Declarator& declarator);
// `= value`, if it is there.
void ParseInitialValue(Parser& p, Variable& variable);

// functions.cc
Function& ParseSignature(Parser& p, const Specifiers& specifiers, const Declarator& declarator);
void ParseFunction(Parser& p, const Specifiers& specifiers, const Declarator& declarator);
// What follows the signature of a function of `owner`: a semicolon, or a body for now or later.
void ParseFunctionEnd(Parser& p, Function& function, const Scope* owner, Position begin);
void ParseBody(Parser& p, Function& function);

// records.cc
const Type* ParseRecord(Parser& p, const AnnotationList& annotations);
// From after the name to the closing brace.
void ParseRecordBody(Parser& p, UserRecord& record);
const Type* ParseEnum(Parser& p);

// templates.cc
void ParseTemplate(Parser& p, AnnotationList annotations);
// With `completes`, instances among the arguments get their members.
TemplateArguments ParseTemplateArguments(Parser& p, bool completes = false);
TemplateArgument ParseTemplateArgument(Parser& p, bool completes = false);
// Skips to the comma or `closer` that ends an argument. Returns whether the argument names a
// parameter that is still unknown.
bool SkipArgument(Parser& p, Tok closer);
std::optional<TemplateArgument> TryParseDependentValue(Parser& p, Tok closer);
// To the end of the body, or the semicolon.
void SkipDeclaration(Parser& p);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PARSER_H_
