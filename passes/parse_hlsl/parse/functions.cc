// Functions: their signatures, redeclarations and bodies.

#include "passes/parse_hlsl/parse/parser.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {

bool HaveSameParameters(const Function& a, const Function& b) {
  return a.is_const == b.is_const &&
         llvm::equal(a.parameters, b.parameters, [](const Variable* x, const Variable* y) {
           return x->type->plain == y->type->plain &&
                  (x->passing == Passing::kIn) == (y->passing == Passing::kIn);
         });
}

bool IsInInstance(const Scope* scope) {
  for (; scope != nullptr; scope = scope->parent) {
    if (scope->kind == Scope::Kind::kTemplateArguments) return true;
  }
  return false;
}

// A struct in a signature need not be complete until the body.
bool Parser::IsSignatureType(const Type* type, Position at) {
  if (in_pattern_) return true;
  CompleteType(type, at);
  const UserRecord* record = AsUserRecord(type->Innermost());
  return (record != nullptr && !record->is_complete) || RequireValueType(type, at);
}

Variable* Parser::ParseParameter(Function& function) {
  Specifiers specifiers = ParseSpecifiers();
  if (At(Tok::kStar) || At(Tok::kAmp))
    Lose(Here(), "HLSL has no pointers or references; use 'inout'");
  const Position at = At(Tok::kIdentifier) ? Here() : specifiers.position;
  const Name* name = At(Tok::kIdentifier) ? Take().name : nullptr;
  auto* parameter = program_.NewSymbol<Variable>(name, at, scope_);
  const Type* type = Orient(ParseArrayBounds(specifiers.type), specifiers.row_major_by_default);
  ParseAttributes(specifiers.annotations);
  ParseSemantics(specifiers.annotations);
  parameter->type = IsSignatureType(type, at) ? type : types_.Error();
  parameter->storage = Variable::Storage::kParameter;
  parameter->is_const = (type->Innermost()->modifiers & kConst) != 0 && !specifiers.is_out;
  parameter->function = &function;
  if (specifiers.is_out) parameter->passing = specifiers.is_in ? Passing::kInOut : Passing::kOut;
  if (specifiers.is_groupshared) parameter->passing = Passing::kInOut;
  if (Accept(Tok::kEqual)) {
    if (IsInInstance(scope_)) {
      parameter->deferred_default = {index_, scope_};
      SkipTemplateArgument(Tok::kRightParen);
    } else {
      parameter->initializer = ParseInitializer(parameter->type);
    }
    ParseSemantics(specifiers.annotations);
  }
  parameter->annotations = program_.arena.Copy(specifiers.annotations);
  return parameter;
}

Function* Parser::ParseSignature(const Specifiers& specifiers, const Declarator& declarator) {
  auto* function = program_.NewSymbol<Function>(declarator.name, declarator.position, scope_);
  const Type* result = Orient(specifiers.type, specifiers.row_major_by_default);
  llvm::SmallVector<Variable*, 8> parameters;
  Expect(Tok::kLeftParen);
  if (AtWord("void") && At(Tok::kRightParen, 1)) Take();
  if (!At(Tok::kRightParen)) {
    do {
      parameters.push_back(ParseParameter(*function));
    } while (Accept(Tok::kComma));
  }
  Expect(Tok::kRightParen, "after the parameters");
  if (!IsDependent(result)) result = ParseArrayBounds(result);
  function->is_const = AtWord("const") && Accept(Tok::kIdentifier);
  AnnotationList annotations = specifiers.annotations;
  ParseSemantics(annotations);
  if (At(Tok::kLeftSquare)) ParseAttributes(annotations);

  const UserRecord* record = EnclosingRecord(scope_);
  const bool is_valid = result->Is(Type::Kind::kVoid) || IsAuto(result) ||
                        IsSignatureType(result, specifiers.position);
  function->result = is_valid ? result : types_.Error();
  function->parameters = program_.arena.Copy(parameters);
  function->annotations = program_.arena.Copy(annotations);
  function->is_static = specifiers.is_static;
  function->is_instance = IsInInstance(scope_);
  if (record != nullptr && !specifiers.is_static) function->object = record->type;
  return function;
}

// Declares a function, or merges it into its earlier declaration, and returns the one that stays.
Function* Parser::Redeclare(Scope* owner, Function& function) {
  Function* earlier = nullptr;
  if (const auto known = owner->symbols.find(function.name); known != owner->symbols.end()) {
    for (Symbol* symbol : known->second) {
      auto* other = symbol->As<Function>();
      if (other != nullptr && HaveSameParameters(*other, function)) {
        earlier = other;
      }
    }
  }
  if (earlier == nullptr) {
    symbols_.Declare(owner, &function);
    if (owner->kind == Scope::Kind::kNamespace) program_.functions.push_back(&function);
    return &function;
  }
  const bool defines = At(Tok::kLeftBrace);
  const bool has_errors = function.result->Is(Type::Kind::kError) ||
                          llvm::any_of(function.parameters, [](const Variable* parameter) {
                            return parameter->type->Is(Type::Kind::kError);
                          });
  if (has_errors) return &function;
  if (earlier->result->plain != function.result->plain || (defines && earlier->has_definition())) {
    reporter_.Error(function.position,
                    defines && earlier->has_definition()
                        ? "redefinition of '" + function.name->text + "'"
                        : "'" + function.name->text + "' was declared with another result type");
    reporter_.Note(earlier->position, "the earlier one is here");
    return &function;
  }
  Merge(*earlier, function, defines);
  return earlier;
}

// A definition brings the parameters' names and semantics. Default arguments and attributes come
// from any declaration.
void Parser::Merge(Function& earlier, const Function& later, bool defines) {
  AnnotationList annotations(later.annotations);
  for (const Annotation& annotation : earlier.annotations) {
    if (annotation.id == Attr::kUser || Find(later.annotations, annotation.id) == nullptr)
      annotations.push_back(annotation);
  }
  earlier.annotations = program_.arena.Copy(annotations);
  for (const auto [old, fresh] : llvm::zip_equal(earlier.parameters, later.parameters)) {
    const Variable& source = fresh->has_default() ? *fresh : *old;
    old->initializer = fresh->initializer = source.initializer;
    old->deferred_default = fresh->deferred_default = source.deferred_default;
    fresh->function = &earlier;
  }
  if (!defines) return;
  earlier.parameters = later.parameters;
  earlier.position = later.position;
}

void Parser::ParseFunction(const Specifiers& specifiers, const Declarator& declarator) {
  if (declarator.name == nullptr) return Expected("a name");
  Scope* owner = declarator.qualifier != nullptr ? declarator.qualifier : scope_;
  const llvm::SaveAndRestore scope(scope_, Requalify(declarator.qualifier));
  Function* function = ParseSignature(specifiers, declarator);
  if (is_lost_) return;
  // A function declared inside another belongs to the namespace around them.
  if (owner->kind == Scope::Kind::kBlock) {
    if (At(Tok::kLeftBrace))
      return Lose(function->position, "a function cannot be defined inside another");
    while (owner->kind != Scope::Kind::kNamespace) owner = owner->parent;
    function->scope = owner;
    function->is_instance = false;
  }
  function = Redeclare(owner, *function);
  if (const Annotation* type = Find(function->annotations, Attr::kVkExtTypeDef);
      type != nullptr && function->parameters.empty() && type->arguments.size() == 2 &&
      type->arguments[1]->Is(Expr::Kind::kInteger)) {
    defined_types_[type->arguments[0]->integer] = types_.Spirv(type->arguments[1]->integer, {});
  }
  if (!At(Tok::kLeftBrace)) {
    Expect(Tok::kSemicolon, "or a body after the function's parameters");
  } else if (function->is_instance ||
             (owner->record != nullptr && owner->record->is_being_defined)) {
    DeferBody(*function);
    if (!function->is_instance) methods_->push_back(function);
  } else {
    ParseBody(*function);
  }
}

void Parser::DeferBody(Function& function) {
  function.deferred = {index_, scope_};
  SkipBalanced();
}

void Parser::ParseDeferredBody(Function& function) {
  if (function.body != nullptr) return;
  const Nesting nesting(template_depth_, kMaxTemplateDepth, "templates", reporter_,
                        function.position);
  const Detour detour(*this, function.deferred->start, function.deferred->scope);
  function.body = NewStmt(Stmt::Kind::kBlock, function.position);  // for calls from within
  ParseBody(function);
}

void Parser::ParseBody(Function& function) {
  const TokenIndex start = index_;
  if (const TokenIndex end = known_bodies_.SkipFrom(start)) {
    function.body = NewStmt(Stmt::Kind::kBlock, function.position);
    index_ = end;
    return;
  }
  const size_t effects = CountLastingEffects();
  CheckBody(function);
  if (CountLastingEffects() == effects) NoteHarmlessBody(function, start);
}

// Grows with all that a body can do to the rest of the program.
size_t Parser::CountLastingEffects() const {
  return reporter_.message_count() + program_.globals.size() + program_.written_globals +
         program_.functions.size() + program_.spirv_type_annotations.size() +
         defined_types_.size() + used_instances_.size() + detours_;
}

void Parser::NoteHarmlessBody(const Function& function, TokenIndex start) {
  if (function.is_instance || statement_depth_ > 0 || Find(function.annotations, Attr::kShader) ||
      Find(function.annotations, Attr::kExport)) {
    return;
  }
  // An operator has no name that its calls would mention.
  for (TokenIndex at = start;
       at-- > 0 && tokens()[at].kind != Tok::kRightBrace && tokens()[at].kind != Tok::kSemicolon;) {
    if (tokens()[at].name == function.name && tokens()[at + 1].kind == Tok::kLeftParen) {
      return known_bodies_.AddHarmless({at, start, index_});
    }
  }
}

void Parser::CheckBody(Function& function) {
  const llvm::SaveAndRestore current(checker_.function, &function);
  const llvm::SaveAndRestore jumps(jumps_, Jumps());
  const llvm::SaveAndRestore has_return(has_return_, false);
  const llvm::SaveAndRestore<BufferBlock*> buffer(block_, nullptr);
  const auto block = EnterBlock();
  for (Variable* parameter : function.parameters) {
    if (!RequireValueType(parameter->type, parameter->position)) parameter->type = types_.Error();
    symbols_.Declare(scope_, parameter);
  }
  if (!function.result->Is(Type::Kind::kVoid) && !IsAuto(function.result))
    RequireValueType(function.result, function.position);
  const unsigned errors = reporter_.error_count();
  function.body = ParseBraces();
  if (IsAuto(function.result)) function.result = types_.Void();
  if (reporter_.error_count() == errors) WarnOfUnsetResults(function);
}

void Parser::WarnOfUnsetResults(const Function& function) {
  const bool has_result =
      !function.result->Is(Type::Kind::kVoid) && !function.result->Is(Type::Kind::kError);
  if (has_result && function.body->falls_through) {
    const std::string name = "'" + function.name->text.str() + "'";
    if (has_return_ || llvm::is_contained(program_.options.warnings, "no-return-type")) {
      reporter_.Warning(function.position, "return-type",
                        name + " may end without returning a value");
    } else {
      reporter_.Error(function.position, name + " never returns a value");
    }
  }
  for (const Variable* parameter : function.parameters) {
    if (parameter->passing == Passing::kOut && !parameter->is_written &&
        parameter->name != nullptr && LeafCount(parameter->type) != 0) {
      reporter_.Warning(parameter->position, "parameter-usage",
                        "the 'out' parameter '" + parameter->name->text + "' is never written");
    }
  }
}

}  // namespace weft::hlsl
