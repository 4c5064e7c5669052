// The declarations of templates, whose bodies are skipped, and lists of template arguments.

#include "passes/parse_hlsl/sema/templates.h"

#include "passes/parse_hlsl/parse/packs.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/requests.h"

namespace weft::hlsl {
namespace {

// After the `<`. It binds each parameter to its pattern, in the current scope.
std::vector<TemplateParameter> ParseTemplateParameters(Parser& p) {
  std::vector<TemplateParameter> parameters;
  do {
    TemplateParameter parameter;
    if (p.Accept(Tok::kTemplate)) {
      const Nesting nesting = p.NestType();
      const auto own = p.sema.EnterBlock();
      parameter.is_template = true;
      if (p.Expect(Tok::kLess, "after 'template'")) ParseTemplateParameters(p);
    }
    const bool is_type = (p.At(Tok::kTypename) || p.At(Tok::kClass)) && !p.At(Tok::kLess, 2) &&
                         !p.At(Tok::kColonColon, 2);
    if (is_type) {
      p.Take();
    } else {
      parameter.value_type = p.index;
      ParseSpecifiers(p);
    }
    if (p.At(Tok::kEllipsis) && !p.Has(kHlsl202y)) {
      p.Lose(p.Here(), "variadic templates need -HV 202y");
    }
    parameter.is_pack = p.Accept(Tok::kEllipsis);
    const Position at = p.Here();
    parameter.name = p.AcceptName();
    if (!parameter.is_pack && p.Accept(Tok::kEqual)) {
      parameter.default_value = p.index;
      SkipArgument(p, Tok::kGreater);
    }
    DeclareTemplateParameter(p.sema, parameter, at, parameters.size());
    parameters.push_back(parameter);
  } while (p.Accept(Tok::kComma));
  p.Expect(Tok::kGreater, "after the template's parameters");
  return parameters;
}

// The arguments after the name of a partial specialization, which `home` is to have declared.
void ParsePartialSpecialization(Parser& p, Template& special, Scope* home) {
  Template* primary = FindPrimary(p.sema, home, special);
  if (primary == nullptr) return p.Lose();
  special.patterns_start = p.index;
  special.patterns = ParseTemplateArguments(p);
  primary->specializations.push_back(&special);
}

// If the cursor is at `S<...>::`, where S is a template of structs, hands `generic` over to S.
bool TryOutsideMember(Parser& p, Template& generic) {
  // While an instance's outside members are being defined, the owner is known.
  if (IsInInstance(generic.scope)) return false;
  const llvm::SaveAndRestore start(p.index);
  Scope* scope = p.Accept(Tok::kColonColon) ? p.sema.symbols.global_scope() : nullptr;
  Template* owner = nullptr;
  while (owner == nullptr) {
    if (!p.At(Tok::kIdentifier)) return false;
    const llvm::ArrayRef<Symbol*> found = LookUp(p.sema, scope, p.Take().name);
    owner = FirstAs<Template>(found);
    if (const auto* space = FirstAs<Namespace>(found); space && p.Accept(Tok::kColonColon)) {
      scope = space->members;
    } else if (owner == nullptr || owner->form != Template::Form::kRecord || !p.At(Tok::kLess)) {
      return false;
    }
  }
  const TokenIndex patterns_start = p.index;
  TemplateArguments patterns;
  p.sema.reporter.Attempt([&] { patterns = ParseTemplateArguments(p); });
  if (p.SetLost(false) || !p.At(Tok::kColonColon)) return false;
  generic.patterns_start = patterns_start;
  generic.patterns = std::move(patterns);
  owner->outside_members.push_back(&generic);
  return true;
}

void ParseAliasTemplate(Parser& p, Template& generic) {
  generic.form = Template::Form::kAlias;
  generic.position = p.Here();
  generic.name = p.ExpectName("the alias's name");
  generic.start = p.index;
  if (generic.name != nullptr) DeclareTypeTemplate(p.sema, generic);
}

void ParseRecordTemplate(Parser& p, Template& generic) {
  Sema& sema = p.sema;
  p.Take();
  if (TryOutsideMember(p, generic)) return;
  generic.form = Template::Form::kRecord;
  Scope* qualifier = p.Accept(Tok::kColonColon) ? sema.symbols.global_scope() : nullptr;
  while (p.At(Tok::kIdentifier) && p.At(Tok::kColonColon, 1)) {
    const Token& name = p.Take();
    const llvm::ArrayRef<Symbol*> found = LookUp(sema, qualifier, name.name);
    qualifier = found.empty() ? nullptr : MembersOf(*found.front());
    if (qualifier == nullptr) {
      return p.Lose(name.position, "'" + name.name->text + "' is not a struct or a namespace");
    }
    p.Take();
  }
  if (qualifier != nullptr) generic.scope = sema.scope->parent = qualifier;
  generic.position = p.Here();
  generic.name = p.ExpectName("the struct's name");
  if (generic.name == nullptr) return;
  const bool is_special = p.At(Tok::kLess);
  if (is_special) ParsePartialSpecialization(p, generic, generic.scope);
  generic.start = p.At(Tok::kSemicolon) ? 0 : p.index;
  if (!is_special) DeclareRecordTemplate(sema, generic);
}

// A template of functions or variables, or a member of a template defined outside it.
void ParseSignatureTemplate(Parser& p, Template& generic) {
  Sema& sema = p.sema;
  if (p.At(Tok::kTemplate) && p.At(Tok::kLess, 1)) {
    p.index += 2;
    ParseTemplateParameters(p);
  }
  const Specifiers specifiers = ParseSpecifiers(p);
  if (TryOutsideMember(p, generic)) return;
  const Declarator declarator = ParseDeclarator(p);
  if (declarator.name == nullptr) return;
  Scope* home = NameTemplate(sema, generic, specifiers, declarator);
  if (p.At(Tok::kLeftParen)) {
    const llvm::SaveAndRestore scope(sema.scope, Requalify(sema, declarator.qualifier));
    SetPatterns(generic, specifiers.type, ParseSignature(p, specifiers, declarator));
    if (declarator.qualifier == nullptr) NumberTemplate(sema, generic);
  } else {
    generic.form = Template::Form::kVariable;
    if (p.At(Tok::kLess)) return ParsePartialSpecialization(p, generic, home);
  }
  sema.symbols.Declare(home, &generic);
}

void ParseRecordSpecialization(Parser& p, Position begin) {
  p.Take();
  const Resolved resolved = ParseName(p);
  UserRecord* instance = p.is_lost() ? nullptr : SpecializeRecord(p.sema, resolved);
  if (instance == nullptr) return p.Lose();
  if (!p.At(Tok::kSemicolon)) ParseRecordBody(p, *instance);
  instance->range = p.Since(begin);
  p.Expect(Tok::kSemicolon, "after the struct");
}

// After `template <>`.
void ParseExplicitSpecialization(Parser& p, AnnotationList annotations, Position begin) {
  if (p.At(Tok::kStruct) || p.At(Tok::kClass)) return ParseRecordSpecialization(p, begin);
  Sema& sema = p.sema;
  const Specifiers specifiers = ParseSpecifiers(p, std::move(annotations));
  const Declarator declarator = ParseDeclarator(p);
  if (declarator.name == nullptr) return;
  const TemplateArguments given =
      p.At(Tok::kLess) ? ParseTemplateArguments(p) : TemplateArguments();
  const llvm::SaveAndRestore scope(sema.scope, Requalify(sema, declarator.qualifier));
  if (p.At(Tok::kLeftParen)) {
    const Function& special = ParseSignature(p, specifiers, declarator);
    Function* instance =
        p.is_lost() ? nullptr : SpecializeFunction(sema, special, given, p.At(Tok::kLeftBrace));
    if (instance == nullptr) return p.Lose();
    return ParseFunctionEnd(p, *instance, sema.scope, begin);
  }
  Variable* instance = p.is_lost() ? nullptr : SpecializeVariable(sema, declarator, given);
  if (instance == nullptr) return p.Lose();
  ParseArrayBounds(p, specifiers.type);
  ParseInitialValue(p, *instance);
  p.Expect(Tok::kSemicolon, "after the declaration");
}

}  // namespace

void ParseTemplate(Parser& p, AnnotationList annotations) {
  p.Require(2021, "a template");
  const Position at = p.Take().position;
  if (!p.Accept(Tok::kLess))
    return SkipDeclaration(p);  // an explicit instantiation changes nothing
  if (p.Accept(Tok::kGreater)) return ParseExplicitSpecialization(p, std::move(annotations), at);

  const llvm::SaveAndRestore<Site> site(p.sema);
  Template& generic = BeginTemplate(p.sema, annotations, at);
  generic.parameters = ParseTemplateParameters(p);
  generic.start = p.index;
  if (p.Accept(Tok::kUsing)) {
    ParseAliasTemplate(p, generic);
  } else if ((p.At(Tok::kStruct) || p.At(Tok::kClass)) &&
             !(p.At(Tok::kIdentifier, 1) && p.At(Tok::kIdentifier, 2))) {
    ParseRecordTemplate(p, generic);
  } else {
    ParseSignatureTemplate(p, generic);
  }
  SkipDeclaration(p);
  generic.range = p.Since(at);
}

TemplateArguments ParseTemplateArguments(Parser& p, bool completes) {
  const Nesting nesting = p.NestType();
  TemplateArguments arguments;
  if (!p.Expect(Tok::kLess, "before the template's arguments")) return {{p.sema.types.Error()}};
  if (!p.At(Tok::kGreater)) {
    do {
      if (ParseItem(p, arguments, [&] { return ParseTemplateArgument(p, completes); }) ==
          Item::kPattern) {
        arguments.back().type = ExpansionOf(p.sema, arguments.back());
      }
    } while (p.Accept(Tok::kComma));
  }
  if (p.Peek().is_half_shift) p.Require(2029, "'>>' without a space here");
  p.Expect(Tok::kGreater, "after the template's arguments");
  return arguments;
}

TemplateArgument ParseTemplateArgument(Parser& p, bool completes) {
  const TokenIndex start = p.index;
  const Position at = p.Here();
  if (const Type* type = TryParseType(p);
      type != nullptr &&
      (p.At(Tok::kComma) || p.At(Tok::kGreater) || p.At(Tok::kEllipsis) || p.is_lost())) {
    if (completes) CompleteType(p.sema, type, at);
    return {type};
  }
  p.index = start;
  if (const auto dependent = TryParseDependentValue(p, Tok::kGreater)) return *dependent;
  const llvm::SaveAndRestore angles(p.in_angles, true);
  return ValueArgument(p.sema, ParseAssignment(p));
}

bool SkipArgument(Parser& p, Tok closer) {
  bool is_dependent = false;
  bool may_open = false;  // whether a `<` here would open template arguments
  // Whether the last name, with its arguments, depends on a parameter. Then a member of it is no
  // template unless `template` says so.
  bool name_depends = false;
  llvm::SmallVector<bool, 4> angles;  // the same, for each list of arguments that is open
  Tok previous = Tok::kEnd;
  int brackets = 0;
  for (; p.Before(Tok::kSemicolon); previous = p.Take().kind) {
    const Token& token = p.Peek();
    const Tok kind = token.kind;
    const bool expands = kind == Tok::kEllipsis && previous != Tok::kSizeof;
    if (angles.empty() && brackets == 0 && (kind == Tok::kComma || kind == closer || expands))
      break;
    if (kind >= Tok::kLeftParen && kind <= Tok::kRightBrace) {
      const bool opens =
          kind == Tok::kLeftParen || kind == Tok::kLeftSquare || kind == Tok::kLeftBrace;
      brackets += opens ? 1 : -1;
    } else if (brackets == 0 && kind == Tok::kLess && may_open) {
      angles.push_back(name_depends);
    } else if (brackets == 0 && kind == Tok::kGreater && !angles.empty()) {
      name_depends = angles.pop_back_val();
      if (!angles.empty()) angles.back() |= name_depends;
    }
    may_open = false;
    if (kind != Tok::kIdentifier) continue;
    const NameInArgument name = ClassifyInArgument(p.sema, token.name);
    is_dependent |= name.is_dependent;
    const bool is_unknown_member = previous == Tok::kColonColon && name_depends;
    may_open = name.may_take_arguments && !is_unknown_member;
    name_depends = name.is_dependent || is_unknown_member;
    if (!angles.empty()) angles.back() |= name_depends;
  }
  return is_dependent;
}

std::optional<TemplateArgument> TryParseDependentValue(Parser& p, Tok closer) {
  if (!p.sema.in_pattern) return std::nullopt;
  const TokenIndex start = p.index;
  const Name* first = p.Peek().name;
  if (SkipArgument(p, closer))
    return DependentValue(p.sema, p.index == start + 1 ? first : nullptr);
  p.index = start;
  return std::nullopt;
}

void SkipDeclaration(Parser& p) {
  bool has_initializer = false;
  while (p.Before(Tok::kSemicolon)) {
    has_initializer |= p.At(Tok::kEqual);
    const bool is_body = p.At(Tok::kLeftBrace) && !has_initializer;
    if (p.At(Tok::kLeftParen)) has_initializer = false;
    p.SkipBalanced();
    if (is_body) return;
  }
  p.Expect(Tok::kSemicolon, "after the template");
}

}  // namespace weft::hlsl
