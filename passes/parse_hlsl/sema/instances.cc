#include "passes/parse_hlsl/sema/instances.h"

#include <functional>
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/functions.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/packs.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/records.h"
#include "passes/parse_hlsl/sema/requests.h"

namespace weft::hlsl {
namespace {

constexpr size_t kMaxNameLength = 200;

std::string InstanceName(const Template& generic, llvm::ArrayRef<TemplateArgument> arguments) {
  const auto spell = [](const TemplateArgument& argument) {
    return argument.is_value ? std::to_string(argument.value)
                             : (IsConst(argument.type) ? "const " : "") + argument.type->ToString();
  };
  const TemplateArguments all = Unpacked(arguments);
  std::string list = llvm::join(llvm::map_range(all, spell), ", ");
  // Nested instances would have names of exponential length.
  if (list.size() > kMaxNameLength) list = list.substr(0, kMaxNameLength) + "...";
  return generic.name->text.str() + "<" + list + ">";
}

Symbol* TemplateNamedBy(const Type* type) {
  const UserRecord* record = AsUserRecord(type);
  return record != nullptr ? record->stands_for : nullptr;
}

// Twins, such as `half` and `min16float` with -enable-16bit-types, do not conflict in a deduction.
bool HasTwinAmong(const Type* type, llvm::ArrayRef<const Type*> others) {
  return type->IsNumeric() && llvm::any_of(others, [&](const Type* other) {
           return other->IsNumeric() && other->scalar != type->scalar &&
                  Usual(other->scalar) == Usual(type->scalar);
         });
}

// Null if the argument is of the parameter's kind.
const char* Mismatch(const TemplateParameter& parameter, const TemplateArgument& argument) {
  if (IsDependent(argument.type) || argument.type->Is(Type::Kind::kError)) return nullptr;
  if (parameter.value_type != 0) return argument.is_value ? nullptr : " must be a value";
  const bool is_template = TemplateNamedBy(argument.type) != nullptr;
  if (parameter.is_template) return is_template ? nullptr : " must be a template";
  return argument.is_value || is_template ? " must be a type" : nullptr;
}

TemplateArgument ConvertValue(Sema& sema, int64_t value, const Type* type, Position at) {
  Expr* literal = MakeInteger(sema, value, sema.types.Get(Scalar::kLiteralInt), at);
  const std::optional<int64_t> converted =
      ConstantInteger(sema, Cast(sema, literal, type, at), "a template's argument");
  return {converted ? type : sema.types.Error(), true, converted.value_or(0)};
}

// With one argument for the first pack, which takes all that are written from there on.
PartialArguments Gathered(Sema& sema, const Template& generic,
                          llvm::ArrayRef<TemplateArgument> written) {
  const size_t pack = llvm::find_if(generic.parameters, std::mem_fn(&TemplateParameter::is_pack)) -
                      generic.parameters.begin();
  if (pack == generic.parameters.size() || pack >= written.size() ||
      ElementsOf(written[pack]) != nullptr) {
    return {written.begin(), written.end()};
  }
  PartialArguments gathered(written.begin(), written.begin() + pack);
  gathered.emplace_back(PackArgument(sema, written.drop_front(pack).vec()));
  return gathered;
}

bool IsUnknown(const TemplateArgument& argument) {
  const TemplateArguments* elements = ElementsOf(argument);
  return elements != nullptr ? AnyIs(*elements, Type::Kind::kDependent)
                             : IsDependent(argument.type);
}

std::string NameOf(const Template& generic) {
  return generic.name != nullptr ? "'" + generic.name->text.str() + "'" : "the template";
}

// Makes `argument` one for parameter `index`, or for one element of it. `scope` binds those before,
// unless they are still unknown. Returns false after an error.
bool Fit(Sema& sema, const Template& generic, size_t index, TemplateArgument& argument,
         Scope* scope, Position at) {
  const TemplateParameter& parameter = generic.parameters[index];
  const bool wants_value = parameter.value_type != 0;
  if (parameter.is_template && !argument.is_value)
    argument.type = TemplateBehind(sema, argument.type);
  if (const char* flaw = Mismatch(parameter, argument)) {
    sema.reporter.Error(
        at, "template argument " + llvm::Twine(index + 1) + " of " + NameOf(generic) + flaw);
    return false;
  }
  if (wants_value && scope != nullptr && !argument.type->Is(Type::Kind::kError)) {
    const Type* type = sema.replayer.ReadSpecifiers({parameter.value_type, scope})->plain;
    argument = ConvertValue(sema, argument.value, type, at);
  }
  if (argument.type->Is(Type::Kind::kError)) return false;
  argument.is_value = wants_value;
  argument.type =
      sema.types.WithModifiers(argument.type->plain, wants_value ? 0 : QualifiersOf(argument.type));
  return true;
}

// Completes `given` with the defaults, into `bound`, and returns the scope that binds them, or null
// after an error.
Scope* Bind(Sema& sema, const Template& generic, const PartialArguments& given,
            TemplateArguments& bound, Position at) {
  const Nesting nesting = NestTemplate(sema, at);
  if (given.size() > generic.parameters.size()) {
    sema.reporter.Error(at, "too many template arguments for " + NameOf(generic));
    return nullptr;
  }
  const bool is_dependent = llvm::any_of(given, [](const auto& a) { return a && IsUnknown(*a); });
  Scope* scope = sema.symbols.NewScope(Scope::Kind::kTemplateArguments, generic.scope);
  for (size_t index = 0; index < generic.parameters.size(); ++index) {
    const TemplateParameter& parameter = generic.parameters[index];
    const auto fit = [&](TemplateArgument& argument) {
      return Fit(sema, generic, index, argument, is_dependent ? nullptr : scope, at);
    };
    std::optional<TemplateArgument> argument = index < given.size() ? given[index] : std::nullopt;
    if (!argument && parameter.default_value != 0) {
      argument = sema.replayer.ReadArgument({parameter.default_value, scope}, is_dependent);
    }
    if (parameter.is_pack) {
      TemplateArguments elements = argument ? Unpacked(*argument) : TemplateArguments();
      if (elements.size() > kMaxPackLength) {
        sema.reporter.Fatal(at,
                            "a pack is longer than the limit of " + llvm::Twine(kMaxPackLength));
        return nullptr;
      }
      if (!llvm::all_of(elements, fit)) return nullptr;
      argument = PackArgument(sema, elements);
    } else if (!argument) {
      sema.reporter.Error(at, "template argument " + llvm::Twine(index + 1) + " of " +
                                  NameOf(generic) + " is not given");
      return nullptr;
    } else if (!fit(*argument)) {
      return nullptr;
    }
    BindArgument(sema, scope, parameter.name, *argument, at);
    bound.push_back(*argument);
  }
  return scope;
}

Symbol* SymbolFor(Sema& sema, Scope* scope, const Name* name, const TemplateArgument& argument,
                  Position at) {
  if (const TemplateArguments* elements = ElementsOf(argument)) {
    llvm::SmallVector<Symbol*, 8> symbols;
    for (const TemplateArgument& element : *elements) {
      symbols.push_back(SymbolFor(sema, scope, name, element, at));
    }
    auto* pack = sema.program.NewSymbol<Pack>(name, at, scope);
    pack->elements = sema.program.arena.Copy(symbols);
    return pack;
  }
  if (argument.is_value) {
    auto* constant = sema.program.NewSymbol<Variable>(name, at, scope);
    constant->type = argument.type;
    constant->storage = Variable::Storage::kConstant;
    constant->is_const = true;
    if (!IsDependent(argument.type)) {
      constant->initializer = MakeInteger(sema, argument.value, argument.type, Position::kNone);
    }
    return constant;
  }
  if (Symbol* generic = TemplateNamedBy(argument.type)) return generic;
  auto* named = sema.program.NewSymbol<TypeSymbol>(name, at, scope);
  named->type = argument.type;
  return named;
}

// The scope that binds the parameters of `special` so that its patterns give `arguments`, or null.
Scope* MatchSpecialization(Sema& sema, const Template& special, const Template& primary,
                           const TemplateArguments& arguments, Position at) {
  PartialArguments deduced(special.parameters.size());
  if (!MatchAll(sema, special.patterns, Unpacked(arguments), 0, deduced)) return nullptr;
  // With what was deduced, the specialization's arguments must be the very ones.
  Scope* bound = nullptr;
  TemplateArguments whole;
  const std::string failure = sema.reporter.Attempt([&] {
    TemplateArguments own;
    bound = Bind(sema, special, deduced, own, at);
    if (bound == nullptr) return;
    const TemplateArguments written = sema.replayer.ReadArguments({special.patterns_start, bound});
    Bind(sema, primary, Gathered(sema, primary, written), whole, at);
  });
  return failure.empty() && llvm::equal(whole, arguments, AreSame) ? bound : nullptr;
}

// The most specific partial specialization that matches, or else the template itself, with the
// scope that binds its parameters.
Template* ChooseSpecialization(Sema& sema, Template& primary, const TemplateArguments& arguments,
                               Scope*& scope, Position at) {
  Template* best = &primary;
  TemplateArguments ignored;
  scope = Bind(sema, primary, PartialArguments(arguments.begin(), arguments.end()), ignored, at);
  for (Template* special : primary.specializations) {
    if (best != &primary && Specificity(*special) <= Specificity(*best)) continue;
    if (Scope* bound = MatchSpecialization(sema, *special, primary, arguments, at)) {
      best = special;
      scope = bound;
    }
  }
  return best;
}

Symbol* NameInstance(Sema& sema, const Template& generic, const Type* type) {
  auto* named = sema.program.NewSymbol<TypeSymbol>(generic.name, generic.position, generic.scope);
  named->type = type;
  named->range = generic.range;
  return named;
}

Symbol* NewInstance(Sema& sema, Template& generic, const TemplateArguments& arguments, Scope* scope,
                    Position at) {
  const Nesting nesting = NestTemplate(sema, at);
  if (!NoteRequest(sema, generic, arguments, at, /*is_call=*/false)) sema.journal.Instantiate();
  const auto inside = sema.journal.EnterInstance();
  if (++sema.instances.count > kMaxTemplateInstances) {
    sema.reporter.Fatal(at, "templates have more instances than the limit of " +
                                llvm::Twine(kMaxTemplateInstances));
  }
  const bool is_dependent = llvm::any_of(arguments, IsUnknown);
  switch (generic.form) {
    case Template::Form::kAlias: {
      const Type* type = sema.replayer.ReadAlias({generic.start, scope}, is_dependent);
      return type->Is(Type::Kind::kError) ? nullptr : NameInstance(sema, generic, type);
    }
    case Template::Form::kRecord: {
      UserRecord& record =
          NewRecord(sema, InstanceName(generic, arguments), generic.position, generic.scope);
      record.origin = &generic;
      record.arguments = arguments;
      record.range = generic.range;
      return NameInstance(sema, generic, record.type);
    }
    case Template::Form::kVariable: {
      const Template* chosen = ChooseSpecialization(sema, generic, arguments, scope, at);
      if (scope == nullptr) return nullptr;
      const Name* name = sema.program.names.Get(InstanceName(generic, arguments));
      return sema.replayer.ReadVariable({chosen->start, scope}, generic, name, is_dependent);
    }
    case Template::Form::kFunction:
      break;
  }
  Function* function = sema.replayer.ReadSignature({generic.start, scope}, generic, is_dependent);
  if (function == nullptr) return nullptr;
  function->origin = &generic;
  function->template_arguments = sema.program.arena.Copy(arguments);
  function->range = generic.range;
  return function;
}

// A template that was declared first and defined later is two templates here. The instance of the
// first takes the body of the second.
void FindDefinition(Sema& sema, Function& function) {
  Scope* home = function.origin->scope;
  while (home->kind == Scope::Kind::kTemplateArguments) home = home->parent;
  const llvm::SmallVector<Symbol*, 4> overloads(sema.symbols.FindMember(home, function.name));
  for (Symbol* symbol : overloads) {
    auto* other = symbol->As<Template>();
    if (other == nullptr || other == function.origin || other->form != Template::Form::kFunction) {
      continue;
    }
    std::string why_not;
    const Function* twin =
        Deduce(sema, *other, function.template_arguments, {}, function.position, why_not, nullptr);
    if (twin == nullptr || !twin->deferred || !HaveSameParameters(function, *twin)) continue;
    llvm::SmallVector<Variable*, 8> parameters;
    for (const Variable* parameter : twin->parameters) {
      parameters.push_back(sema.program.arena.New(*parameter));
    }
    Function copy = *twin;
    copy.parameters = sema.program.arena.Copy(parameters);
    Merge(sema, function, copy, /*defines=*/true);
    function.deferred = twin->deferred;
    return;
  }
}

void DefineOutsideMembers(Sema& sema, UserRecord& record) {
  const Template& primary = *record.origin;
  while (record.outside_members_defined < primary.outside_members.size()) {
    const Template& member = *primary.outside_members[record.outside_members_defined++];
    if (Specificity(member) != Specificity(*record.pattern)) continue;
    Scope* scope = MatchSpecialization(sema, member, primary, record.arguments, member.position);
    if (scope == nullptr) continue;
    sema.reporter.Instantiating(record.position, record.name,
                                [&] { sema.replayer.ReadDeclaration({member.start, scope}); });
  }
}

// Defining members may complete more instances.
void DefineAllOutsideMembers(Sema& sema) {
  Instances& instances = sema.instances;
  while (instances.records_defined < instances.records.size()) {
    DefineOutsideMembers(sema, *instances.records[instances.records_defined++]);
  }
}

}  // namespace

const Type* AsArgument(Sema& sema, BuiltinTemplate& generic) {
  if (generic.as_argument == nullptr) {
    UserRecord& guise = NewRecord(sema, generic.name->text.str(), Position::kNone, generic.scope);
    guise.stands_for = &generic;
    sema.journal.Change(generic);
    generic.as_argument = guise.type;
  }
  return generic.as_argument;
}

const Type* TemplateBehind(Sema& sema, const Type* type) {
  if (const UserRecord* record = AsUserRecord(type)) {
    return record->origin != nullptr ? record->origin->as_argument : type;
  }
  const llvm::StringRef name = type->Is(Type::Kind::kVector)   ? "vector"
                               : type->Is(Type::Kind::kMatrix) ? "matrix"
                               : type->Is(Type::Kind::kObject) ? llvm::StringRef(type->object->name)
                                                               : llvm::StringRef();
  auto* builtin = FirstAs<BuiltinTemplate>(
      sema.symbols.Find(sema.symbols.global_scope(), sema.program.names.Get(name)));
  return builtin != nullptr ? AsArgument(sema, *builtin) : type;
}

void BindArgument(Sema& sema, Scope* scope, const Name* name, const TemplateArgument& argument,
                  Position at) {
  if (name == nullptr) return;
  scope->symbols.Set(sema.program.arena, name, SymbolFor(sema, scope, name, argument, at));
}

Symbol* Instantiate(Sema& sema, Template& generic, llvm::ArrayRef<TemplateArgument> given,
                    Position at) {
  TemplateArguments arguments;
  Scope* scope = Bind(sema, generic, Gathered(sema, generic, given), arguments, at);
  if (scope == nullptr) return nullptr;
  if (const auto known = generic.instances.find(arguments); known != generic.instances.end()) {
    return known->second;
  }
  Symbol* instance = NewInstance(sema, generic, arguments, scope, at);
  if (instance != nullptr) generic.instances[arguments] = instance;
  return instance;
}

Function* Deduce(Sema& sema, Template& generic, llvm::ArrayRef<TemplateArgument> given,
                 llvm::ArrayRef<const Type*> arguments, Position at, std::string& why_not,
                 const Type* result) {
  TypeTable& types = sema.types;
  PartialArguments deduced = Gathered(sema, generic, given);
  const size_t written = deduced.size();
  deduced.resize(std::max(written, generic.parameters.size()));
  const llvm::ArrayRef<TemplateArgument> patterns = generic.patterns;
  const size_t singles = llvm::find_if(patterns, IsExpansion) - patterns.begin();
  // A literal adapts to what the other arguments say, so it comes last and cannot conflict.
  for (const bool literals : {false, true}) {
    for (const auto [pattern, type] : llvm::zip(patterns.take_front(singles), arguments)) {
      if ((type->IsNumeric() && IsLiteral(type->scalar)) != literals) continue;
      const Type* actual = literals ? types.WithScalar(type, Concrete(type->scalar)) : type;
      if (HasTwinAmong(type, arguments)) actual = types.WithScalar(type, Usual(type->scalar));
      if (!Match(sema, pattern, {actual}, written, deduced) && !literals) {
        why_not = "its template arguments cannot be deduced from " + Quoted(type);
        return nullptr;
      }
    }
  }
  if (singles < patterns.size() && singles < arguments.size()) {
    TemplateArguments rest;
    for (const Type* type : arguments.drop_front(singles)) {
      rest.push_back({type->IsNumeric() ? types.WithScalar(type, Concrete(type->scalar)) : type});
    }
    if (!MatchAll(sema, patterns.drop_front(singles), rest, written, deduced)) {
      why_not = "its pack cannot be deduced from these arguments";
      return nullptr;
    }
  }
  if (result != nullptr) Match(sema, {generic.result_pattern}, {result}, written, deduced);
  Symbol* instance = nullptr;
  bool is_bound = false;
  why_not = sema.reporter.Attempt([&] {
    TemplateArguments bound;
    Scope* scope = Bind(sema, generic, deduced, bound, at);
    if (scope == nullptr) return;
    is_bound = true;
    NoteRequest(sema, generic, bound, at, /*is_call=*/false);  // even if another has made it
    const auto known = generic.instances.find(bound);
    instance = known != generic.instances.end() ? known->second
                                                : NewInstance(sema, generic, bound, scope, at);
  });
  if (why_not.empty() && instance == nullptr) why_not = "its signature has errors";
  if (!why_not.empty()) {
    // With other declarations since the template's, it might have worked.
    if (is_bound) sema.journal.Instantiate();
    return nullptr;
  }
  Function* function = instance->As<Function>();
  generic.instances.try_emplace(function->template_arguments.vec(), function);
  return function;
}

void CompleteType(Sema& sema, const Type* type, Position at) {
  UserRecord* record = AsUndefinedRecord(type->Innermost());
  if (record == nullptr) return;
  if (record->origin == nullptr) {
    // It may be a member of an instance, and be defined outside that.
    UserRecord* owner = record->members->parent->record;
    if (owner != nullptr && owner->pattern != nullptr && owner->is_complete) {
      DefineOutsideMembers(sema, *owner);
    }
    return;
  }
  const Nesting nesting = NestTemplate(sema, at);
  if (sema.reporter.has_stopped()) return;
  Scope* scope = nullptr;
  const Template* chosen =
      ChooseSpecialization(sema, *record->origin, record->arguments, scope, at);
  if (chosen->start == 0 || scope == nullptr) return;
  record->members->parent = scope;
  record->annotations = chosen->annotations;
  record->pattern = chosen;
  sema.instances.records.push_back(record);
  sema.reporter.Instantiating(at, record->name,
                              [&] { sema.replayer.ReadMembers({chosen->start, scope}, *record); });
}

void Use(Sema& sema, Function& function, Position at) {
  // The evaluator needs the body of one that it may run, and the caller its deduced type.
  if (function.is_constexpr && !function.has_definition() && function.origin != nullptr) {
    FindDefinition(sema, function);
  }
  const UserRecord* owner = EnclosingRecord(function.scope);
  const bool may_run =
      function.is_constexpr && (function.is_instance || owner == nullptr || owner->is_complete);
  if ((IsAuto(function.result) || may_run) && function.deferred) {
    sema.reporter.Instantiating(at, QualifiedName(function),
                                [&] { CheckDeferredBody(sema, function); });
  }
  if (IsAuto(function.result)) {
    sema.reporter.Error(at,
                        "'" + function.name->text + "' is called before its result type is known");
    function.result = sema.types.Error();
  }
  if (!function.is_instance || sema.is_unevaluated) return;
  const bool is_noted =
      function.origin != nullptr &&
      NoteRequest(sema, *function.origin, function.template_arguments, at, /*is_call=*/true);
  if (std::exchange(function.is_used, true)) return;
  if (!is_noted) sema.journal.Instantiate();
  function.first_use = at;
  function.instantiation_depth =
      sema.function != nullptr ? sema.function->instantiation_depth + 1 : 1;
  sema.instances.used.push_back(&function);
}

Expr* DefaultOf(Sema& sema, Variable& parameter, Position at) {
  if (parameter.initializer != nullptr || !parameter.has_default()) return parameter.initializer;
  const Nesting nesting = NestTemplate(sema, at);
  sema.reporter.Instantiating(at, QualifiedName(*parameter.function), [&] {
    parameter.initializer =
        sema.replayer.ReadInitializer(parameter.deferred_default, parameter.type);
  });
  return parameter.initializer;
}

void CheckUsedInstances(Sema& sema) {
  std::deque<Function*>& used = sema.instances.used;
  for (DefineAllOutsideMembers(sema); !used.empty() && !sema.reporter.has_stopped();
       DefineAllOutsideMembers(sema)) {
    Function& function = *used.front();
    used.pop_front();
    if (!function.has_definition() && function.origin != nullptr) FindDefinition(sema, function);
    if (!function.deferred) continue;
    if (function.instantiation_depth > kMaxTemplateDepth) {
      sema.reporter.Fatal(function.first_use, "templates nest deeper than the limit of " +
                                                  llvm::Twine(kMaxTemplateDepth));
    }
    const std::string name = function.origin != nullptr
                                 ? InstanceName(*function.origin, function.template_arguments)
                                 : QualifiedName(function);
    sema.reporter.Instantiating(function.first_use, name,
                                [&] { CheckDeferredBody(sema, function); });
  }
}

}  // namespace weft::hlsl
