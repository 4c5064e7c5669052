#include "passes/parse_hlsl/sema/templates.h"

#include <functional>

#include "passes/parse_hlsl/sema/functions.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/records.h"

namespace weft::hlsl {
namespace {

constexpr llvm::StringLiteral kNoPrimary = "this specializes no template";

// An argument in a signature, before the template is given its own.
bool IsUnknown(Symbol* argument) {
  if (const auto* value = argument->As<Variable>()) return IsDependent(value->type);
  const auto* named = argument->As<TypeSymbol>();
  return named != nullptr && IsDependent(named->type);
}

Template* FindTemplate(Sema& sema, Scope* home, const Template& like) {
  auto* found = FirstAs<Template>(sema.symbols.FindMember(home, like.name));
  return found != nullptr && found->form == like.form ? found : nullptr;
}

}  // namespace

Template& BeginTemplate(Sema& sema, Annotations annotations, Position at) {
  auto* generic = sema.program.NewSymbol<Template>(nullptr, at, sema.scope);
  generic->annotations = sema.program.arena.Copy(annotations);
  sema.scope = sema.symbols.NewScope(Scope::Kind::kTemplateArguments, sema.scope);
  sema.in_pattern = true;
  return *generic;
}

void DeclareTemplateParameter(Sema& sema, const TemplateParameter& parameter, Position at,
                              unsigned index) {
  BindArgument(sema, sema.scope, parameter.name,
               {ParameterPattern(sema, index, parameter.is_pack), parameter.value_type != 0}, at);
}

NameInArgument ClassifyInArgument(Sema& sema, const Name* name) {
  const llvm::ArrayRef<Symbol*> found = LookUp(sema, nullptr, name);
  if (const auto* variable = FirstAs<Variable>(found)) return {IsDependent(variable->type), false};
  if (const auto* pack = FirstAs<Pack>(found)) {
    return {llvm::any_of(pack->elements, IsUnknown), false};
  }
  const auto* named = FirstAs<TypeSymbol>(found);
  const bool is_dependent = named != nullptr && IsDependent(named->type);
  return {is_dependent, (named == nullptr || is_dependent) && name->text != "value"};
}

TemplateArgument DependentValue(Sema& sema, const Name* alone) {
  const Variable* parameter =
      alone != nullptr ? FirstAs<Variable>(LookUp(sema, nullptr, alone)) : nullptr;
  return {parameter != nullptr ? parameter->type : NewPattern(sema, Pattern::Kind::kOpaque), true};
}

TemplateArgument ValueArgument(Sema& sema, Expr* value) {
  const std::optional<int64_t> number = ConstantInteger(sema, value, "a template's argument");
  return {number ? value->type->plain : sema.types.Error(), true, number.value_or(0)};
}

void DeclareTypeTemplate(Sema& sema, Template& generic) {
  const llvm::ArrayRef<TemplateParameter> parameters = generic.parameters;
  if (llvm::any_of(parameters.drop_back(), std::mem_fn(&TemplateParameter::is_pack))) {
    sema.reporter.Error(generic.position, "only the last parameter of a type can be a pack");
  }
  UserRecord& guise = NewRecord(sema, generic.name->text.str(), generic.position, generic.scope);
  guise.stands_for = &generic;
  generic.as_argument = guise.type;
  sema.symbols.Declare(generic.scope, &generic);
}

void DeclareRecordTemplate(Sema& sema, Template& generic) {
  Template* earlier = FindTemplate(sema, generic.scope, generic);
  if (earlier == nullptr || earlier->parameters.size() != generic.parameters.size() ||
      (earlier->start != 0 && generic.start != 0)) {
    return DeclareTypeTemplate(sema, generic);
  }
  if (generic.start == 0) return;
  // The earlier declaration may have had the defaults.
  for (const auto [old, fresh] : llvm::zip_equal(earlier->parameters, generic.parameters)) {
    if (fresh.default_value == 0) fresh.default_value = old.default_value;
  }
  earlier->parameters = generic.parameters;
  earlier->start = generic.start;
}

Template* FindPrimary(Sema& sema, Scope* home, const Template& special) {
  Template* primary = FindTemplate(sema, home, special);
  if (primary == nullptr) {
    const bool is_variable = special.form == Template::Form::kVariable;
    sema.reporter.Error(special.position, kNoPrimary + (is_variable ? " of variables" : ""));
  }
  return primary;
}

Scope* NameTemplate(Sema& sema, Template& generic, const Specifiers& specifiers,
                    const Declarator& declarator) {
  generic.name = declarator.name;
  generic.position = declarator.position;
  generic.is_static = specifiers.is_static;
  if (declarator.qualifier == nullptr) return generic.scope;
  const llvm::SaveAndRestore outer(sema.scope, generic.scope);
  generic.scope = Requalify(sema, declarator.qualifier);
  // Whether it is static was said inside the struct.
  for (Symbol* symbol : sema.symbols.FindMember(declarator.qualifier, generic.name)) {
    if (const auto* declared = symbol->As<Template>()) generic.is_static |= declared->is_static;
  }
  return declarator.qualifier;
}

void SetPatterns(Template& generic, const Type* result, const Function& signature) {
  generic.result_pattern = result;
  for (const Variable* parameter : signature.parameters) {
    generic.patterns.push_back({parameter->type});
  }
}

UserRecord* SpecializeRecord(Sema& sema, const Resolved& resolved) {
  UserRecord* instance = resolved.type != nullptr ? AsUndefinedRecord(resolved.type) : nullptr;
  if (instance != nullptr && instance->origin != nullptr) return instance;
  sema.reporter.Error(resolved.position, kNoPrimary + ", or one that is already in use");
  return nullptr;
}

Variable* SpecializeVariable(Sema& sema, const Declarator& declarator,
                             llvm::ArrayRef<TemplateArgument> given) {
  const llvm::ArrayRef<Symbol*> found = LookUp(sema, nullptr, declarator.name);
  auto* variable = FirstAs<Variable>(found);
  if (auto* generic = FirstAs<Template>(found);
      generic != nullptr && generic->form == Template::Form::kVariable) {
    Symbol* instance = Instantiate(sema, *generic, given, declarator.position);
    if (instance != nullptr) variable = instance->As<Variable>();
  }
  if (variable == nullptr) sema.reporter.Error(declarator.position, kNoPrimary);
  return variable;
}

Function* SpecializeFunction(Sema& sema, const Function& special,
                             llvm::ArrayRef<TemplateArgument> given, bool defines) {
  llvm::SmallVector<const Type*, 8> types;
  for (const Variable* parameter : special.parameters) types.push_back(parameter->type->plain);
  const llvm::SmallVector<Symbol*, 4> overloads(LookUp(sema, nullptr, special.name));
  for (Symbol* symbol : overloads) {
    Function* instance = symbol->As<Function>();
    if (auto* generic = symbol->As<Template>();
        generic != nullptr && generic->form == Template::Form::kFunction) {
      std::string why_not;
      instance = Deduce(sema, *generic, given, types, special.position, why_not, special.result);
    }
    if (instance != nullptr && instance->is_instance && HaveSameParameters(*instance, special) &&
        instance->result->plain == special.result->plain) {
      Merge(sema, *instance, special, defines);
      return instance;
    }
  }
  sema.reporter.Error(special.position, kNoPrimary);
  return nullptr;
}

}  // namespace weft::hlsl
