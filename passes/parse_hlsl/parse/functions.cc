// Functions: their signatures and bodies.

#include "passes/parse_hlsl/sema/functions.h"

#include "passes/parse_hlsl/parse/packs.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/statements.h"

namespace weft::hlsl {
namespace {

// What follows its specifiers.
Variable* ParseParameter(Parser& p, Function& function, Specifiers specifiers) {
  Sema& sema = p.sema;
  if (p.At(Tok::kStar) || p.At(Tok::kAmp)) {
    p.Lose(p.Here(), "HLSL has no pointers or references; use 'inout'");
  }
  const Position at = p.At(Tok::kIdentifier) ? p.Here() : specifiers.position;
  const Name* name = p.AcceptName();
  const Type* type = ParseArrayBounds(p, specifiers.type);
  ParseAttributes(p, specifiers.annotations);
  ParseSemantics(p, specifiers.annotations);
  Variable& parameter = NewParameter(sema, function, specifiers, {name, at}, type);
  if (p.Accept(Tok::kEqual)) {
    // In a template, a default is checked only if a call needs it.
    if (IsInInstance(sema.scope)) {
      parameter.deferred_default = {p.index, sema.scope};
      SkipArgument(p, Tok::kRightParen);
    } else {
      parameter.initializer = ParseInitializer(p, parameter.type);
    }
    ParseSemantics(p, specifiers.annotations);
  }
  parameter.annotations = sema.program.arena.Copy(specifiers.annotations);
  parameter.range = p.Since(specifiers.begin);
  DiagnoseVariable(sema.diagnoser, parameter, specifiers.qualifiers, nullptr);
  return &parameter;
}

// Skips the body at the cursor if an editor asks only about another one.
bool SkipOutOfFocus(Parser& p) {
  const Transcript* transcript = p.sema.program.transcript;
  if (transcript == nullptr || transcript->focus.empty()) return false;
  const Name* focus = p.sema.program.names.Get(transcript->focus);
  const TokenIndex start = p.index;
  p.SkipBalanced();
  const bool has_focus = llvm::any_of(p.tokens().slice(start, p.index - start),
                                      [&](const Token& token) { return token.name == focus; });
  if (!has_focus) return true;
  p.index = start;
  p.SetLost(false);
  return false;
}

// The type in `auto f(T x) -> decltype(x)`.
const Type* ParseTrailingResult(Parser& p, Function& function,
                                llvm::ArrayRef<Variable*> parameters) {
  const auto block = p.sema.EnterBlock();
  const llvm::SaveAndRestore current(p.sema.function, &function);
  DeclareParameters(p.sema, parameters, function.packs);
  return ParseType(p);
}

// One parameter, or those of a pack.
void ParseParameters(Parser& p, Function& function, llvm::SmallVectorImpl<Variable*>& parameters) {
  llvm::SmallVector<Specifiers, 1> each;
  const Item item = ParseItem(p, each, [&] { return ParseSpecifiers(p); });
  if (item != Item::kExpanded) {
    Variable* parameter = ParseParameter(p, function, std::move(each.front()));
    if (item == Item::kPattern) parameter->type = ExpansionOf(p.sema, {parameter->type});
    return parameters.push_back(parameter);
  }
  const TokenIndex start = p.index;
  const Position at = p.Here();
  const Name* name = p.At(Tok::kIdentifier) ? p.Peek().name : nullptr;
  // Nothing else finds the declarator's end.
  if (each.empty()) ParseParameter(p, function, {.type = p.sema.types.Error()});
  for (Specifiers& specifiers : each) {
    p.index = start;
    parameters.push_back(ParseParameter(p, function, std::move(specifiers)));
  }
  if (name != nullptr) {
    AddParameterPack(p.sema, function, {name, at, parameters.size() - each.size(), each.size()},
                     parameters);
  }
}

}  // namespace

Function& ParseSignature(Parser& p, const Specifiers& specifiers, const Declarator& declarator) {
  Function& function = NewFunction(p.sema, declarator);
  llvm::SmallVector<Variable*, 8> parameters;
  p.Expect(Tok::kLeftParen);
  if (p.AtWord("void") && p.At(Tok::kRightParen, 1)) p.Take();
  if (!p.At(Tok::kRightParen)) {
    do {
      ParseParameters(p, function, parameters);
    } while (p.Accept(Tok::kComma));
  }
  p.Expect(Tok::kRightParen, "after the parameters");
  const Type* result = specifiers.type;
  if (!IsDependent(result)) result = ParseArrayBounds(p, result);
  function.is_const = p.AtWord("const") && p.Accept(Tok::kIdentifier);
  if (p.Has(kHlsl202y) && IsAuto(result) && p.Accept(Tok::kArrow)) {
    result = ParseTrailingResult(p, function, parameters);
  }
  AnnotationList annotations = specifiers.annotations;
  ParseSemantics(p, annotations);
  ParseAttributes(p, annotations);
  function.range = p.Since(specifiers.begin);
  SetSignature(p.sema, function, specifiers, result, parameters, annotations);
  return function;
}

void ParseFunction(Parser& p, const Specifiers& specifiers, const Declarator& declarator) {
  if (declarator.name == nullptr) return p.Expected("a name");
  Sema& sema = p.sema;
  Scope* owner = declarator.qualifier != nullptr ? declarator.qualifier : sema.scope;
  const llvm::SaveAndRestore scope(sema.scope, Requalify(sema, declarator.qualifier));
  if (const UserRecord* result = AsUserRecord(specifiers.type);
      result != nullptr && result->range.begin == specifiers.position) {
    sema.reporter.Extension(specifiers.position, "a type that is defined as a function's result");
  }
  Function& signature = ParseSignature(p, specifiers, declarator);
  if (p.is_lost()) return;
  Function* function = DeclareFunction(sema, owner, signature, p.At(Tok::kLeftBrace));
  if (function == nullptr) return p.Lose();
  ParseFunctionEnd(p, *function, owner, specifiers.begin);
}

void ParseFunctionEnd(Parser& p, Function& function, const Scope* owner, Position begin) {
  if (!p.At(Tok::kLeftBrace)) {
    p.Expect(Tok::kSemicolon, "or a body after the function's parameters");
    return;
  }
  if (DeferBody(p.sema, function, owner, p.index)) {
    p.SkipBalanced();
  } else {
    ParseBody(p, function);
  }
  function.range = p.Since(begin);
}

void ParseBody(Parser& p, Function& function) {
  const auto check = [&] { CheckBody(p.sema, function, [&] { return ParseBraces(p); }); };
  const bool gives_types = IsAuto(function.result) || function.is_constexpr;
  const bool is_skipped =
      (!gives_types && SkipOutOfFocus(p)) || !p.known.ReadBody(function, p.index, check);
  if (is_skipped) function.body = NewStmt(p.sema, Stmt::Kind::kBlock, function.position);
}

}  // namespace weft::hlsl
