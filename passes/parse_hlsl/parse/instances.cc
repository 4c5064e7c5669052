// Makes instances of templates, by parsing their tokens again with the arguments bound. A struct is
// completed only once its members are needed, and a function's body is parsed only if it is called.

#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/check/conversions.h"
#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

constexpr size_t kMaxNameLength = 200;

std::string InstanceName(const Template& generic, const TemplateArguments& arguments) {
  const auto spell = [](const TemplateArgument& argument) {
    return argument.is_value ? std::to_string(argument.value) : argument.type->ToString();
  };
  std::string list = llvm::join(llvm::map_range(arguments, spell), ", ");
  // Nested instances would have names of exponential length.
  if (list.size() > kMaxNameLength) list = list.substr(0, kMaxNameLength) + "...";
  return generic.name->text.str() + "<" + list + ">";
}

bool HasLiteralType(const Type* type) { return type->IsNumeric() && IsLiteral(type->scalar); }

}  // namespace

void Parser::BindArgument(Scope* scope, const Name* name, const TemplateArgument& argument) {
  if (name == nullptr) return;
  Symbol* symbol = nullptr;
  if (argument.is_value) {
    auto* constant = program_.NewSymbol<Variable>(name, Here(), scope);
    constant->type = argument.type;
    constant->storage = Variable::Storage::kConstant;
    constant->is_const = true;
    if (!IsDependent(argument.type)) {
      constant->initializer = checker_.Integer(argument.value, argument.type, Position::kNone);
    }
    symbol = constant;
  } else {
    auto* named = program_.NewSymbol<TypeSymbol>(name, Here(), scope);
    named->type = argument.type;
    symbol = named;
  }
  scope->symbols[name] = Overloads(symbol);
}

// Completes `given` with the defaults, into `bound`, and returns the scope that binds them, or null
// after an error.
Scope* Parser::Bind(const Template& generic, const PartialArguments& given,
                    TemplateArguments& bound, Position at) {
  const Nesting nesting(template_depth_, kMaxTemplateDepth, "templates", reporter_, at);
  const std::string name =
      generic.name != nullptr ? "'" + generic.name->text.str() + "'" : "the template";
  if (given.size() > generic.parameters.size()) {
    reporter_.Error(at, "too many template arguments for " + name);
    return nullptr;
  }
  const bool is_dependent =
      llvm::any_of(given, [](const auto& a) { return a && IsDependent(a->type); });
  Scope* scope = symbols_.NewScope(Scope::Kind::kTemplateArguments, generic.scope);
  for (const auto [index, parameter] : llvm::enumerate(generic.parameters)) {
    std::optional<TemplateArgument> argument = index < given.size() ? given[index] : std::nullopt;
    if (!argument && parameter.default_value != 0) {
      const Detour detour(*this, parameter.default_value, scope, is_dependent);
      argument = ParseTemplateArgument(/*completes=*/false);
    }
    const bool wants_value = parameter.value_type != 0;
    if (!argument || (argument->is_value != wants_value && !IsDependent(argument->type))) {
      reporter_.Error(at, "template argument " + llvm::Twine(index + 1) + " of " + name +
                              (!argument     ? " is not given"
                               : wants_value ? " must be a value"
                                             : " must be a type"));
      return nullptr;
    }
    if (wants_value && !is_dependent && !argument->type->Is(Type::Kind::kError)) {
      const Detour detour(*this, parameter.value_type, scope);
      const Type* type = ParseSpecifiers().type->plain;
      Expr* value = checker_.Integer(argument->value, types_.Get(Scalar::kLiteralInt), at);
      const std::optional<int64_t> converted =
          checker_.ConstantInteger(checker_.Cast(value, type, at), "a template's argument");
      argument = {converted ? type : types_.Error(), true, converted.value_or(0)};
    }
    if (argument->type->Is(Type::Kind::kError)) return nullptr;
    argument->is_value = wants_value;
    argument->type = argument->type->plain;
    BindArgument(scope, parameter.name, *argument);
    bound.push_back(*argument);
  }
  return scope;
}

Symbol* Parser::NewInstance(Template& generic, const TemplateArguments& arguments, Scope* scope,
                            Position at) {
  const Nesting nesting(template_depth_, kMaxTemplateDepth, "templates", reporter_, at);
  if (++instance_count_ > kMaxTemplateInstances) {
    reporter_.Fatal(at, "templates have more instances than the limit of " +
                            llvm::Twine(kMaxTemplateInstances));
  }
  const bool is_dependent =
      llvm::any_of(arguments, [](const TemplateArgument& a) { return IsDependent(a.type); });
  const Template* chosen = generic.form == Template::Form::kVariable
                               ? ChooseSpecialization(generic, arguments, scope, at)
                               : &generic;
  if (scope == nullptr) return nullptr;
  const Detour detour(*this, chosen->start, scope, is_dependent);
  if (generic.form == Template::Form::kRecord || generic.form == Template::Form::kAlias) {
    auto* named = program_.NewSymbol<TypeSymbol>(generic.name, generic.position, generic.scope);
    if (generic.form == Template::Form::kAlias) {
      named->type = ParseAliased();
      return named->type->Is(Type::Kind::kError) ? nullptr : named;
    }
    UserRecord* record =
        NewRecord(InstanceName(generic, arguments), generic.position, generic.scope);
    record->origin = &generic;
    record->arguments = arguments;
    named->type = record->type;
    return named;
  }
  Specifiers specifiers = ParseSpecifiers(AnnotationList(generic.annotations));
  specifiers.is_static |= generic.is_static;
  Declarator declarator = ParseDeclarator();
  declarator.qualifier = nullptr;  // the template's scope is already inside it
  if (is_lost_ || reporter_.has_stopped()) return nullptr;
  if (generic.form == Template::Form::kVariable) {
    if (At(Tok::kLess)) ParseTemplateArguments();
    specifiers.is_static = true;
    declarator.name = program_.names.Get(InstanceName(generic, arguments));
    return ParseVariable(specifiers, declarator);
  }
  Function* function = ParseSignature(specifiers, declarator);
  function->origin = &generic;
  function->template_arguments = program_.arena.Copy(arguments);
  if (At(Tok::kLeftBrace)) function->deferred = {index_, scope};
  return is_lost_ ? nullptr : function;
}

Symbol* Parser::Instantiate(Template& generic, llvm::ArrayRef<TemplateArgument> given,
                            Position at) {
  TemplateArguments arguments;
  Scope* scope = Bind(generic, PartialArguments(given.begin(), given.end()), arguments, at);
  if (scope == nullptr) return nullptr;
  if (const auto known = generic.instances.find(arguments); known != generic.instances.end()) {
    return known->second;
  }
  Symbol* instance = NewInstance(generic, arguments, scope, at);
  if (instance != nullptr) generic.instances[arguments] = instance;
  return instance;
}

// The most specific partial specialization that matches, or else the template itself, with the
// scope that binds its parameters.
Template* Parser::ChooseSpecialization(Template& primary, const TemplateArguments& arguments,
                                       Scope*& scope, Position at) {
  Template* best = &primary;
  TemplateArguments ignored;
  scope = Bind(primary, PartialArguments(arguments.begin(), arguments.end()), ignored, at);
  for (Template* special : primary.specializations) {
    if (best != &primary && Specificity(*special) <= Specificity(*best)) continue;
    PartialArguments deduced(special->parameters.size());
    bool matches = llvm::all_of(llvm::zip(special->patterns, arguments), [&](const auto& pair) {
      return Match(types_, std::get<0>(pair), std::get<1>(pair), 0, deduced);
    });
    if (!matches) continue;
    // With what was deduced, the specialization's arguments must be the very ones.
    Scope* bound = nullptr;
    const std::string failure = reporter_.Attempt([&] {
      TemplateArguments own;
      bound = Bind(*special, deduced, own, at);
      if (bound == nullptr) return;
      const Detour detour(*this, special->patterns_start, bound);
      const TemplateArguments written = ParseTemplateArguments();
      TemplateArguments whole;
      Bind(primary, PartialArguments(written.begin(), written.end()), whole, at);
      matches = llvm::equal(whole, arguments, AreSame);
    });
    if (!failure.empty() || bound == nullptr || !matches) continue;
    best = special;
    scope = bound;
  }
  return best;
}

void Parser::CompleteType(const Type* type, Position at) {
  const UserRecord* instance = AsUserRecord(type->Innermost());
  if (instance == nullptr || instance->origin == nullptr || instance->is_complete ||
      instance->is_being_defined) {
    return;
  }
  const Nesting nesting(template_depth_, kMaxTemplateDepth, "templates", reporter_, at);
  if (reporter_.has_stopped()) return;
  UserRecord& record = *instance->members->record;
  Scope* scope = nullptr;
  const Template* chosen = ChooseSpecialization(*record.origin, record.arguments, scope, at);
  if (chosen->start == 0 || scope == nullptr) return;
  record.members->parent = scope;
  record.annotations = chosen->annotations;
  if (chosen == record.origin) record_instances_.push_back(&record);
  reporter_.Instantiating(at, record.name, [&] {
    const Detour detour(*this, chosen->start, scope);
    ParseRecordBody(record);
  });
}

Function* Parser::Deduce(Template& generic, llvm::ArrayRef<TemplateArgument> given,
                         llvm::ArrayRef<const Type*> arguments, Position at, std::string& why_not,
                         const Type* result) {
  PartialArguments deduced(given.begin(), given.end());
  deduced.resize(std::max(given.size(), generic.parameters.size()));
  // A literal adapts to what the other arguments say, so it comes last and cannot conflict.
  for (const bool literals : {false, true}) {
    for (const auto [pattern, type] : llvm::zip(generic.patterns, arguments)) {
      if (HasLiteralType(type) != literals) continue;
      const Type* actual = literals ? types_.WithScalar(type, Concrete(type->scalar)) : type;
      if (!Match(types_, pattern, {actual}, given.size(), deduced) && !literals) {
        why_not = "its template arguments cannot be deduced from '" + type->ToString() + "'";
        return nullptr;
      }
    }
  }
  if (result != nullptr) Match(types_, {generic.result_pattern}, {result}, given.size(), deduced);
  Symbol* instance = nullptr;
  why_not = reporter_.Attempt([&] {
    TemplateArguments bound;
    Scope* scope = Bind(generic, deduced, bound, at);
    if (scope == nullptr) return;
    const auto known = generic.instances.find(bound);
    instance =
        known != generic.instances.end() ? known->second : NewInstance(generic, bound, scope, at);
  });
  if (why_not.empty() && instance == nullptr) why_not = "its signature has errors";
  if (!why_not.empty()) return nullptr;
  Function* function = instance->As<Function>();
  generic.instances.try_emplace(function->template_arguments.vec(), function);
  return function;
}

void Parser::Use(Function& function, Position at) {
  if (IsAuto(function.result) && function.deferred) {
    reporter_.Instantiating(at, QualifiedName(function), [&] { ParseDeferredBody(function); });
  }
  if (IsAuto(function.result)) {
    reporter_.Error(at, "'" + function.name->text + "' is called before its result type is known");
    function.result = types_.Error();
  }
  if (!function.is_instance || std::exchange(function.is_used, true)) return;
  function.first_use = at;
  function.instantiation_depth =
      checker_.function != nullptr ? checker_.function->instantiation_depth + 1 : 1;
  used_instances_.push_back(&function);
}

// A template that was declared first and defined later is two templates here. The instance of the
// first takes the body of the second.
void Parser::FindDefinition(Function& function) {
  Scope* home = function.origin->scope;
  while (home->kind == Scope::Kind::kTemplateArguments) home = home->parent;
  const llvm::SmallVector<Symbol*, 4> overloads(symbols_.FindMember(home, function.name));
  for (Symbol* symbol : overloads) {
    auto* other = symbol->As<Template>();
    if (other == nullptr || other == function.origin || other->form != Template::Form::kFunction)
      continue;
    std::string why_not;
    const Function* twin =
        Deduce(*other, function.template_arguments, {}, function.position, why_not, nullptr);
    if (twin == nullptr || !twin->deferred || !HaveSameParameters(function, *twin)) continue;
    llvm::SmallVector<Variable*, 8> parameters;
    for (const Variable* parameter : twin->parameters)
      parameters.push_back(program_.arena.New(*parameter));
    Function copy = *twin;
    copy.parameters = program_.arena.Copy(parameters);
    Merge(function, copy, /*defines=*/true);
    function.deferred = twin->deferred;
    return;
  }
}

void Parser::DefineOutsideMembers() {
  // Defining members may complete more instances.
  for (; records_defined_ < record_instances_.size(); ++records_defined_) {
    const UserRecord& record = *record_instances_[records_defined_];
    for (const Template* member : record.origin->outside_members) {
      if (member->parameters.size() != record.arguments.size()) continue;
      reporter_.Instantiating(record.position, record.name, [&] {
        TemplateArguments bound;
        Scope* scope =
            Bind(*member, PartialArguments(record.arguments.begin(), record.arguments.end()), bound,
                 member->position);
        if (scope == nullptr) return;
        const Detour detour(*this, member->start, scope);
        ParseDeclaration({});
      });
    }
  }
}

void Parser::ParseUsedInstances() {
  for (DefineOutsideMembers(); !used_instances_.empty() && !reporter_.has_stopped();
       DefineOutsideMembers()) {
    Function& function = *used_instances_.front();
    used_instances_.pop_front();
    if (!function.has_definition() && function.origin != nullptr) FindDefinition(function);
    if (!function.deferred) continue;
    if (function.instantiation_depth > kMaxTemplateDepth) {
      reporter_.Fatal(function.first_use,
                      "templates nest deeper than the limit of " + llvm::Twine(kMaxTemplateDepth));
    }
    const std::string name = function.origin != nullptr
                                 ? InstanceName(*function.origin, function.template_arguments.vec())
                                 : QualifiedName(function);
    reporter_.Instantiating(function.first_use, name, [&] { ParseDeferredBody(function); });
  }
}

}  // namespace weft::hlsl
