// The declarations of templates, and lists of template arguments. A template's signature is parsed
// once with its parameters unknown, for the patterns that deduction needs. Its body is skipped.

#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

Scope* MembersOf(Symbol& symbol) {
  if (const auto* space = symbol.As<Namespace>()) return space->members;
  const auto* named = symbol.As<TypeSymbol>();
  const UserRecord* record = named != nullptr ? AsUserRecord(named->type) : nullptr;
  return record != nullptr ? record->members : nullptr;
}

}  // namespace

const Type* Parser::NewPattern(Pattern::Kind kind, Symbol* of, TemplateArguments arguments,
                               unsigned index) {
  auto* pattern = program_.arena.New<Pattern>();
  pattern->name = "<dependent type>";
  pattern->kind = kind;
  pattern->of = of;
  pattern->arguments = std::move(arguments);
  pattern->index = index;
  return types_.Dependent(pattern);
}

// Skips to the comma or `closer` that ends an argument. Returns whether the argument names a
// parameter that is still unknown.
bool Parser::SkipTemplateArgument(Tok closer) {
  bool is_dependent = false;
  bool may_open = false;  // whether a `<` here would open template arguments
  int angles = 0;
  int brackets = 0;
  for (; !At(Tok::kEnd) && !At(Tok::kSemicolon); Take()) {
    const Token& token = Peek();
    const Tok kind = token.kind;
    if (angles == 0 && brackets == 0 && (kind == Tok::kComma || kind == closer)) break;
    if (kind >= Tok::kLeftParen && kind <= Tok::kRightBrace) {
      const bool opens =
          kind == Tok::kLeftParen || kind == Tok::kLeftSquare || kind == Tok::kLeftBrace;
      brackets += opens ? 1 : -1;
    } else if (brackets == 0 && kind == Tok::kLess && may_open) {
      ++angles;
    } else if (brackets == 0 && kind == Tok::kGreater && angles > 0) {
      --angles;
    }
    may_open = false;
    if (kind != Tok::kIdentifier) continue;
    const llvm::ArrayRef<Symbol*> found = symbols_.Find(scope_, token.name);
    const auto* variable = found.empty() ? nullptr : found.front()->As<Variable>();
    const auto* named = found.empty() ? nullptr : found.front()->As<TypeSymbol>();
    is_dependent |= (variable != nullptr && IsDependent(variable->type)) ||
                    (named != nullptr && IsDependent(named->type));
    may_open = variable == nullptr && (named == nullptr || IsDependent(named->type)) &&
               token.name->text != "value";
  }
  return is_dependent;
}

std::optional<TemplateArgument> Parser::TryParseDependentValue(Tok closer) {
  if (!in_pattern_) return std::nullopt;
  const TokenIndex start = index_;
  const Name* first = Peek().name;
  if (!SkipTemplateArgument(closer)) {
    index_ = start;
    return std::nullopt;
  }
  const Variable* alone =
      index_ == start + 1 ? symbols_.Find(scope_, first).front()->As<Variable>() : nullptr;
  return TemplateArgument{alone != nullptr ? alone->type : NewPattern(Pattern::Kind::kOpaque),
                          true};
}

TemplateArgument Parser::ParseTemplateArgument(bool completes) {
  const TokenIndex start = index_;
  const Position at = Here();
  if (const Type* type = TryParseType();
      type != nullptr && (At(Tok::kComma) || At(Tok::kGreater) || is_lost_)) {
    if (completes) CompleteType(type, at);
    return {type};
  }
  index_ = start;
  if (const std::optional<TemplateArgument> value = TryParseDependentValue(Tok::kGreater))
    return *value;
  const llvm::SaveAndRestore angles(in_angles_, true);
  Expr* value = ParseAssignment();
  const std::optional<int64_t> number = checker_.ConstantInteger(value, "a template's argument");
  return {number ? value->type->plain : types_.Error(), true, number.value_or(0)};
}

TemplateArguments Parser::ParseTemplateArguments(bool completes) {
  const Nesting nesting = NestType();
  TemplateArguments arguments;
  if (!Expect(Tok::kLess, "before the template's arguments")) return {{types_.Error()}};
  if (!At(Tok::kGreater)) {
    do {
      arguments.push_back(ParseTemplateArgument(completes));
    } while (Accept(Tok::kComma));
  }
  Expect(Tok::kGreater, "after the template's arguments");
  return arguments;
}

// Parses in the scope `scope_`, where it binds each parameter to its pattern.
std::vector<TemplateParameter> Parser::ParseTemplateParameters() {
  std::vector<TemplateParameter> parameters;
  do {
    TemplateParameter parameter;
    if (Accept(Tok::kTemplate)) {
      const Nesting nesting = NestType();
      const auto own = EnterBlock();
      parameter.is_template = true;
      if (Expect(Tok::kLess, "after 'template'")) ParseTemplateParameters();
    }
    const bool is_type =
        (At(Tok::kTypename) || At(Tok::kClass)) && !At(Tok::kLess, 2) && !At(Tok::kColonColon, 2);
    if (is_type) {
      Take();
    } else {
      parameter.value_type = index_;
      ParseSpecifiers();
    }
    if (At(Tok::kEllipsis)) Lose(Here(), "HLSL has no variadic templates");
    if (At(Tok::kIdentifier)) parameter.name = Take().name;
    if (Accept(Tok::kEqual)) {
      parameter.default_value = index_;
      SkipTemplateArgument(Tok::kGreater);
    }
    BindArgument(scope_, parameter.name,
                 {NewPattern(Pattern::Kind::kParameter, nullptr, {}, parameters.size()), !is_type});
    parameters.push_back(parameter);
  } while (Accept(Tok::kComma));
  Expect(Tok::kGreater, "after the template's parameters");
  return parameters;
}

// To the end of the body, or the semicolon.
void Parser::SkipDeclaration() {
  bool has_initializer = false;
  while (Before(Tok::kSemicolon)) {
    has_initializer |= At(Tok::kEqual);
    const bool is_body = At(Tok::kLeftBrace) && !has_initializer;
    if (At(Tok::kLeftParen)) has_initializer = false;
    SkipBalanced();
    if (is_body) return;
  }
  Expect(Tok::kSemicolon, "after the template");
}

void Parser::ParseTemplate(AnnotationList annotations) {
  const Position at = Take().position;
  if (!At(Tok::kLess)) return SkipDeclaration();  // an explicit instantiation changes nothing
  Take();
  if (Accept(Tok::kGreater)) return ParseExplicitSpecialization(std::move(annotations));

  auto* generic = program_.NewSymbol<Template>(nullptr, at, scope_);
  generic->annotations = program_.arena.Copy(annotations);
  const llvm::SaveAndRestore scope(scope_,
                                   symbols_.NewScope(Scope::Kind::kTemplateArguments, scope_));
  const llvm::SaveAndRestore pattern(in_pattern_, true);
  generic->parameters = ParseTemplateParameters();
  generic->start = index_;
  if (Accept(Tok::kUsing)) {
    generic->form = Template::Form::kAlias;
    generic->position = Here();
    generic->name = ExpectName("the alias's name");
    generic->start = index_;
    DeclareTypeTemplate(*generic);
  } else if ((At(Tok::kStruct) || At(Tok::kClass)) &&
             !(At(Tok::kIdentifier, 1) && At(Tok::kIdentifier, 2))) {
    ParseRecordTemplate(*generic);
  } else {
    ParseSignatureTemplate(*generic);
  }
  SkipDeclaration();
}

void Parser::DeclareTypeTemplate(Template& generic) {
  if (generic.name == nullptr) return;
  UserRecord* guise = NewRecord(generic.name->text.str(), generic.position, generic.scope);
  guise->stands_for = &generic;
  generic.as_argument = guise->type;
  symbols_.Declare(generic.scope, &generic);
}

void Parser::ParseRecordTemplate(Template& generic) {
  Take();
  if (TryOutsideMember(generic)) return;
  generic.form = Template::Form::kRecord;
  Scope* qualifier = Accept(Tok::kColonColon) ? symbols_.global_scope() : nullptr;
  while (At(Tok::kIdentifier) && At(Tok::kColonColon, 1)) {
    const Token& name = Take();
    const llvm::ArrayRef<Symbol*> found = LookUp(qualifier, name.name);
    qualifier = found.empty() ? nullptr : MembersOf(*found.front());
    if (qualifier == nullptr) {
      return Lose(name.position, "'" + name.name->text + "' is not a struct or a namespace");
    }
    Take();
  }
  if (qualifier != nullptr) generic.scope = scope_->parent = qualifier;
  generic.position = Here();
  generic.name = ExpectName("the struct's name");
  if (generic.name == nullptr) return;
  const llvm::ArrayRef<Symbol*> found = symbols_.FindMember(generic.scope, generic.name);
  Template* primary = found.empty() ? nullptr : found.front()->As<Template>();
  if (primary != nullptr && primary->form != Template::Form::kRecord) primary = nullptr;
  if (At(Tok::kLess)) {
    if (primary == nullptr) return Lose(generic.position, "this specializes no template");
    generic.patterns_start = index_;
    generic.patterns = ParseTemplateArguments();
    generic.start = At(Tok::kSemicolon) ? 0 : index_;
    primary->specializations.push_back(&generic);
    return;
  }
  generic.start = At(Tok::kSemicolon) ? 0 : index_;
  if (primary == nullptr || primary->parameters.size() != generic.parameters.size() ||
      (primary->start != 0 && generic.start != 0)) {
    return DeclareTypeTemplate(generic);
  }
  if (generic.start == 0) return;
  // The definition of a template that was declared before, maybe with defaults.
  for (const auto [old, fresh] : llvm::zip_equal(primary->parameters, generic.parameters)) {
    if (fresh.default_value == 0) fresh.default_value = old.default_value;
  }
  primary->parameters = generic.parameters;
  primary->start = generic.start;
}

// If the cursor is at `S<...>::`, where S is a template of structs, hands `generic` over to S.
bool Parser::TryOutsideMember(Template& generic) {
  // While an instance's outside members are being defined, the owner is known.
  if (IsInInstance(generic.scope)) return false;
  const llvm::SaveAndRestore start(index_);
  Scope* scope = Accept(Tok::kColonColon) ? symbols_.global_scope() : nullptr;
  while (At(Tok::kIdentifier)) {
    const Name* name = Take().name;
    const llvm::ArrayRef<Symbol*> found = LookUp(scope, name);
    if (found.empty()) break;
    if (auto* owner = found.front()->As<Template>()) {
      if (owner->form != Template::Form::kRecord || !At(Tok::kLess)) break;
      const TokenIndex patterns_start = index_;
      TemplateArguments patterns;
      reporter_.Attempt([&] { patterns = ParseTemplateArguments(); });
      if (std::exchange(is_lost_, false) || !At(Tok::kColonColon)) break;
      generic.patterns_start = patterns_start;
      generic.patterns = std::move(patterns);
      owner->outside_members.push_back(&generic);
      return true;
    }
    const auto* space = found.front()->As<Namespace>();
    if (space == nullptr || !Accept(Tok::kColonColon)) break;
    scope = space->members;
  }
  return false;
}

// A template of functions or variables, or a member of a template defined outside it.
void Parser::ParseSignatureTemplate(Template& generic) {
  if (At(Tok::kTemplate) && At(Tok::kLess, 1)) {
    index_ += 2;
    ParseTemplateParameters();
  }
  const Specifiers specifiers = ParseSpecifiers();
  if (TryOutsideMember(generic)) return;

  const Declarator declarator = ParseDeclarator();
  if (declarator.name == nullptr) return;
  generic.name = declarator.name;
  generic.position = declarator.position;
  Scope* home = declarator.qualifier != nullptr ? declarator.qualifier : generic.scope;
  if (declarator.qualifier != nullptr) {
    const llvm::SaveAndRestore outer(scope_, generic.scope);
    generic.scope = Requalify(declarator.qualifier);
    // Whether it is static was said inside the struct.
    for (Symbol* symbol : symbols_.FindMember(home, generic.name)) {
      if (const auto* declared = symbol->As<Template>()) generic.is_static |= declared->is_static;
    }
  }
  generic.is_static |= specifiers.is_static;
  if (At(Tok::kLeftParen)) {
    const llvm::SaveAndRestore scope(scope_, Requalify(declarator.qualifier));
    generic.result_pattern = specifiers.type;
    for (const Variable* parameter : ParseSignature(specifiers, declarator)->parameters) {
      generic.patterns.push_back({parameter->type});
    }
  } else {
    generic.form = Template::Form::kVariable;
  }
  if (!At(Tok::kLess)) return symbols_.Declare(home, &generic);
  const llvm::ArrayRef<Symbol*> found = symbols_.FindMember(home, generic.name);
  Template* primary = found.empty() ? nullptr : found.front()->As<Template>();
  if (primary == nullptr || primary->form != Template::Form::kVariable) {
    return Lose(generic.position, "this specializes no template of variables");
  }
  generic.patterns_start = index_;
  generic.patterns = ParseTemplateArguments();
  primary->specializations.push_back(&generic);
}

// After `template <>`.
void Parser::ParseExplicitSpecialization(AnnotationList annotations) {
  if (At(Tok::kStruct) || At(Tok::kClass)) {
    Take();
    const Resolved resolved = ParseName();
    const UserRecord* instance = resolved.type != nullptr ? AsUserRecord(resolved.type) : nullptr;
    if (instance == nullptr || instance->origin == nullptr || instance->is_complete ||
        instance->is_being_defined) {
      return Lose(resolved.position, "this specializes no template, or one that is already in use");
    }
    if (!At(Tok::kSemicolon)) ParseRecordBody(*instance->members->record);
    Expect(Tok::kSemicolon, "after the struct");
    return;
  }
  const Specifiers specifiers = ParseSpecifiers(std::move(annotations));
  const Declarator declarator = ParseDeclarator();
  if (declarator.name == nullptr) return;
  const TemplateArguments given = At(Tok::kLess) ? ParseTemplateArguments() : TemplateArguments();
  const llvm::SaveAndRestore scope(scope_, Requalify(declarator.qualifier));
  if (At(Tok::kLeftParen))
    return SpecializeFunction(*ParseSignature(specifiers, declarator), given);

  const llvm::ArrayRef<Symbol*> found = symbols_.Find(scope_, declarator.name);
  Symbol* target = found.empty() ? nullptr : found.front();
  if (auto* generic = target != nullptr ? target->As<Template>() : nullptr) {
    target = generic->form == Template::Form::kVariable
                 ? Instantiate(*generic, given, declarator.position)
                 : nullptr;
  }
  if (target == nullptr || target->As<Variable>() == nullptr) {
    return Lose(declarator.position, "this specializes no template");
  }
  ParseArrayBounds(specifiers.type);
  if (Accept(Tok::kEqual)) Initialize(*target->As<Variable>());
  Expect(Tok::kSemicolon, "after the declaration");
}

void Parser::SpecializeFunction(Function& special, llvm::ArrayRef<TemplateArgument> given) {
  llvm::SmallVector<const Type*, 8> types;
  for (const Variable* parameter : special.parameters) types.push_back(parameter->type->plain);
  const llvm::SmallVector<Symbol*, 4> overloads(symbols_.Find(scope_, special.name));
  for (Symbol* symbol : overloads) {
    Function* instance = symbol->As<Function>();
    if (auto* generic = symbol->As<Template>();
        generic != nullptr && generic->form == Template::Form::kFunction) {
      std::string why_not;
      instance = Deduce(*generic, given, types, special.position, why_not, special.result);
    }
    if (instance == nullptr || !instance->is_instance || !HaveSameParameters(*instance, special) ||
        instance->result->plain != special.result->plain) {
      continue;
    }
    Merge(*instance, special, At(Tok::kLeftBrace));
    if (At(Tok::kLeftBrace)) return DeferBody(*instance);
    Expect(Tok::kSemicolon, "or a body after the function's parameters");
    return;
  }
  Lose(special.position, "this specializes no template");
}

}  // namespace weft::hlsl
