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
    return argument.is_value ? std::to_string(argument.value)
                             : (IsConst(argument.type) ? "const " : "") + argument.type->ToString();
  };
  std::string list = llvm::join(llvm::map_range(arguments, spell), ", ");
  // Nested instances would have names of exponential length.
  if (list.size() > kMaxNameLength) list = list.substr(0, kMaxNameLength) + "...";
  return generic.name->text.str() + "<" + list + ">";
}

Symbol* TemplateNamedBy(const Type* type) {
  const UserRecord* record = AsUserRecord(type);
  return record != nullptr ? record->stands_for : nullptr;
}

// Null if the argument is of the parameter's kind.
const char* Mismatch(const TemplateParameter& parameter, const TemplateArgument& argument) {
  if (IsDependent(argument.type) || argument.type->Is(Type::Kind::kError)) return nullptr;
  if (parameter.value_type != 0) return argument.is_value ? nullptr : " must be a value";
  const bool is_template = TemplateNamedBy(argument.type) != nullptr;
  if (parameter.is_template) return is_template ? nullptr : " must be a template";
  return argument.is_value || is_template ? " must be a type" : nullptr;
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
  } else if (Symbol* generic = TemplateNamedBy(argument.type)) {
    symbol = generic;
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
    // Inside a template, its bare name may mean the template as well as the instance.
    if (const UserRecord* record = argument ? AsUserRecord(argument->type) : nullptr;
        parameter.is_template && record != nullptr && record->origin != nullptr) {
      argument->type = record->origin->as_argument;
    }
    if (const char* flaw = argument ? Mismatch(parameter, *argument) : " is not given") {
      reporter_.Error(at, "template argument " + llvm::Twine(index + 1) + " of " + name + flaw);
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
    argument->type =
        types_.WithModifiers(argument->type->plain, wants_value ? 0 : QualifiersOf(argument->type));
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
    if (Scope* bound = MatchSpecialization(*special, primary, arguments, at)) {
      best = special;
      scope = bound;
    }
  }
  return best;
}

// The scope that binds the parameters of `special` so that its patterns give `arguments`, or null.
Scope* Parser::MatchSpecialization(const Template& special, const Template& primary,
                                   const TemplateArguments& arguments, Position at) {
  PartialArguments deduced(special.parameters.size());
  for (const auto [pattern, argument] : llvm::zip(special.patterns, arguments)) {
    if (!Match(types_, pattern, argument, 0, deduced)) return nullptr;
  }
  // With what was deduced, the specialization's arguments must be the very ones.
  Scope* bound = nullptr;
  TemplateArguments whole;
  const std::string failure = reporter_.Attempt([&] {
    TemplateArguments own;
    bound = Bind(special, deduced, own, at);
    if (bound == nullptr) return;
    const Detour detour(*this, special.patterns_start, bound);
    const TemplateArguments written = ParseTemplateArguments();
    Bind(primary, PartialArguments(written.begin(), written.end()), whole, at);
  });
  return failure.empty() && llvm::equal(whole, arguments, AreSame) ? bound : nullptr;
}

void Parser::CompleteType(const Type* type, Position at) {
  const UserRecord* instance = AsUserRecord(type->Innermost());
  if (instance == nullptr || instance->is_complete || instance->is_being_defined) return;
  if (instance->origin == nullptr) {
    // It may be a member of an instance, and be defined outside that.
    UserRecord* owner = instance->members->parent->record;
    if (owner != nullptr && owner->pattern != nullptr && owner->is_complete)
      DefineOutsideMembers(*owner);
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
  record.pattern = chosen;
  record_instances_.push_back(&record);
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
  if (!function.is_instance || is_unevaluated_ || std::exchange(function.is_used, true)) return;
  function.first_use = at;
  function.instantiation_depth =
      checker_.function != nullptr ? checker_.function->instantiation_depth + 1 : 1;
  used_instances_.push_back(&function);
}

Expr* Parser::DefaultOf(Variable& parameter, Position at) {
  if (parameter.initializer != nullptr || !parameter.has_default()) return parameter.initializer;
  const Nesting nesting(template_depth_, kMaxTemplateDepth, "templates", reporter_, at);
  reporter_.Instantiating(at, QualifiedName(*parameter.function), [&] {
    const Detour detour(*this, parameter.deferred_default.start, parameter.deferred_default.scope);
    parameter.initializer = ParseInitializer(parameter.type);
  });
  return parameter.initializer;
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

void Parser::DefineOutsideMembers(UserRecord& record) {
  const Template& primary = *record.origin;
  while (record.outside_members_defined < primary.outside_members.size()) {
    const Template& member = *primary.outside_members[record.outside_members_defined++];
    if (Specificity(member) != Specificity(*record.pattern)) continue;
    Scope* scope = MatchSpecialization(member, primary, record.arguments, member.position);
    if (scope == nullptr) continue;
    reporter_.Instantiating(record.position, record.name, [&] {
      const Detour detour(*this, member.start, scope);
      ParseDeclaration({});
    });
  }
}

void Parser::DefineOutsideMembers() {
  // Defining members may complete more instances.
  while (records_defined_ < record_instances_.size()) {
    DefineOutsideMembers(*record_instances_[records_defined_++]);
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
