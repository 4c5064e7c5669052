#include "passes/parse_hlsl/sema/calls.h"

#include <optional>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/builtin_templates.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/conversions.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/literals.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/support/near_name.h"

namespace weft::hlsl {
namespace {

// Whether it is the object of a const method, or a part of that.
bool IsInConstObject(const Expr& expr) {
  const Expr& root = RootOf(expr);
  return root.Is(Expr::Kind::kThis) && root.category == Expr::Category::kReadOnly;
}

constexpr size_t kMaxCandidateNotes = 8;

std::string ListTypes(llvm::ArrayRef<Expr*> arguments) {
  return llvm::join(llvm::map_range(arguments, [](const Expr* e) { return e->type->ToString(); }),
                    ", ");
}

struct Candidate {
  Symbol* symbol = nullptr;  // null for a built-in
  Function* function = nullptr;
  BuiltinSignature signature;  // for a function, only the parameters
  std::string why_not = {};    // if it drops out before its parameters are looked at
  bool has_wrong_count = false;
  std::optional<size_t> misfit = {};  // the first argument that does not convert
  bool prevails = false;              // over the user's functions, at any cost
  unsigned misplaced = 0;             // arguments that are not where their parameters need them
  uint64_t cost = 0;
  int shared = 0;  // `groupshared` parameters
  int tie_break = 0;

  bool is_viable() const { return why_not.empty() && !has_wrong_count && !misfit; }
  auto rank() const {
    const bool is_method = function != nullptr && EnclosingRecord(function->scope) != nullptr;
    return std::tuple(!is_viable(), !is_method, !prevails, misplaced, cost, -shared,
                      function == nullptr, tie_break);
  }
};

void AddCandidates(Sema& sema, const Callee& callee, llvm::ArrayRef<Symbol*> overloads,
                   llvm::ArrayRef<Expr*> arguments, llvm::SmallVectorImpl<Candidate>& candidates) {
  llvm::SmallVector<const Type*, 8> types;
  for (const Expr* argument : arguments) types.push_back(argument->type->plain);
  const llvm::ArrayRef<TemplateArgument> given = callee.template_arguments
                                                     ? llvm::ArrayRef(*callee.template_arguments)
                                                     : llvm::ArrayRef<TemplateArgument>();
  for (Symbol* symbol : overloads) {
    Template* generic = symbol->As<Template>();
    const bool is_generic = generic != nullptr && generic->form == Template::Form::kFunction;
    if (!is_generic && symbol->kind != Symbol::Kind::kFunction) continue;
    Candidate& candidate = candidates.emplace_back();
    candidate.symbol = symbol;
    candidate.function = symbol->As<Function>();
    if (is_generic) {
      candidate.function =
          Deduce(sema, *generic, given, types, callee.position, candidate.why_not, nullptr);
      candidate.tie_break = (1 << 24) - 4 * Specificity(*generic);
    } else if (callee.template_arguments) {
      candidate.why_not = "it is not a template";
    }
    if (candidate.function != nullptr) {
      for (const Variable* parameter : candidate.function->parameters) {
        candidate.signature.parameters.push_back({parameter->type, parameter->passing});
      }
    }
  }
  if (callee.builtin.empty()) return;

  llvm::SmallVector<const Type*, 2> type_arguments;
  llvm::SmallVector<int64_t, 2> value_arguments;
  for (const TemplateArgument& argument : given) {
    if (argument.is_value) value_arguments.push_back(argument.value);
    if (!argument.is_value) type_arguments.push_back(argument.type);
  }
  // An intrinsic on literals alone works in a type that holds them.
  const Scalar holding = AreLiterals(arguments) ? IntegerHolding(sema, arguments) : Scalar::kInt;
  for (const Type*& type : types) {
    if (holding != Scalar::kInt && type->scalar == Scalar::kLiteralInt) {
      type = sema.types.WithScalar(type, holding);
    }
    if (type->Is(Type::Kind::kEnum)) type = sema.types.Get(type->scalar);
    if (type->IsObject(ObjectKind::Class::kConstantBuffer)) type = type->element->plain;
  }
  llvm::SmallVector<BuiltinSignature, 2> signatures;
  FindBuiltinSignatures(
      sema.types, {callee.builtin, callee.builtin_owner, type_arguments, value_arguments, types},
      signatures);
  const bool prevails = llvm::any_of(signatures, [&](const BuiltinSignature& signature) {
    return !IsBeyondDxc(signature, types);
  });
  for (BuiltinSignature& signature : signatures) {
    // The table's order decides among built-ins that fit equally well.
    candidates.push_back({.signature = std::move(signature),
                          .prevails = prevails,
                          .tie_break = static_cast<int>(candidates.size())});
  }
}

bool IsMisplaced(const Expr& argument, const Variable& parameter) {
  if (parameter.is_groupshared) {
    const Expr& root = RootOf(argument);
    return !root.Is(Expr::Kind::kVariable) || !root.variable->is_groupshared;
  }
  return parameter.passing != Passing::kIn && argument.category != Expr::Category::kWritable &&
         argument.type->IsNumeric();
}

void Rank(Sema& sema, Candidate& candidate, const Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  const llvm::ArrayRef<BuiltinParameter> parameters = candidate.signature.parameters;
  const Function* function = candidate.function;
  const bool has_defaults = function != nullptr && arguments.size() < parameters.size() &&
                            function->parameters[arguments.size()]->has_default();
  if (arguments.size() != parameters.size() && !has_defaults) {
    candidate.has_wrong_count = true;
    return;
  }
  const unsigned version = sema.program.options.hlsl_version;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const BuiltinParameter& parameter = parameters[index];
    if (function != nullptr) {
      const Variable& declared = *function->parameters[index];
      candidate.misplaced += IsMisplaced(*argument, declared) ? 1 : 0;
      candidate.shared += declared.is_groupshared ? 1 : 0;
    }
    const Type* from = argument->type;
    const Type* to = parameter.type;
    if (function == nullptr && from->Is(Type::Kind::kEnum) && !to->Is(Type::Kind::kEnum)) {
      from = sema.types.Get(from->scalar);
    }
    if (from->plain == to->plain || to->Is(Type::Kind::kError)) continue;
    // An array for an unbounded parameter, or a struct for its base, is passed as it is.
    const bool is_view = DerivesFrom(from, to) || (to->IsUnbounded());
    const bool goes_in = parameter.passing != Passing::kOut || is_view;
    const bool goes_out = parameter.passing != Passing::kIn && !is_view;
    if ((goes_in && !ConvertsImplicitly(from, to, version)) ||
        (goes_out && !ConvertsImplicitly(to, from, version))) {
      candidate.misfit = index;
      return;
    }
    if (goes_in) candidate.cost += ConversionCost(from, to);
    if (goes_out) candidate.cost += ConversionCost(to, from);
  }
  if (function != nullptr) {
    const bool object_is_const =
        callee.object != nullptr && callee.object->category == Expr::Category::kReadOnly;
    candidate.tie_break += (function->is_const != object_is_const ? 2 : 0) +
                           (function->origin != nullptr && !function->has_definition() ? 1 : 0);
  }
}

struct Choice {
  const Candidate* best = nullptr;
  bool is_tied = false;
};

Choice Choose(Sema& sema, const Callee& callee, llvm::ArrayRef<Symbol*> overloads,
              llvm::ArrayRef<Expr*> arguments, llvm::SmallVectorImpl<Candidate>& candidates) {
  candidates.clear();
  candidates.reserve(overloads.size());
  AddCandidates(sema, callee, overloads, arguments, candidates);
  Choice choice;
  for (Candidate& candidate : candidates) {
    if (candidate.is_viable()) Rank(sema, candidate, callee, arguments);
    if (!candidate.is_viable()) continue;
    if (choice.best == nullptr || candidate.rank() < choice.best->rank()) {
      choice = {&candidate};
    } else if (candidate.rank() == choice.best->rank() &&
               candidate.function != choice.best->function) {
      choice.is_tied = true;
    }
  }
  return choice;
}

// Of many overloads, those to which the arguments may go at no cost; none if that is not known.
llvm::ArrayRef<Symbol*> ExactOverloads(Sema& sema, const Callee& callee,
                                       llvm::ArrayRef<Expr*> arguments) {
  if (callee.overloads.size() < OverloadIndex::kMinOverloads) return {};
  const Symbol& first = *callee.overloads.front();
  if (!SymbolTable::IsAllOf(callee.overloads, first.scope, first.name)) return {};
  llvm::SmallVector<const Type*, 8> types;
  for (const Expr* argument : arguments) {
    const Type* type = argument->type->plain;
    const bool is_literal = type->IsNumeric() && IsLiteral(type->scalar);
    types.push_back(is_literal ? sema.types.WithScalar(type, Concrete(type->scalar)) : type);
  }
  return sema.symbols.FindTaking(first.scope, first.name, types)
      .value_or(llvm::ArrayRef<Symbol*>());
}

// Any conversion has a cost, so an overload that needs none beats all that were left out.
Choice Resolve(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments,
               llvm::SmallVectorImpl<Candidate>& candidates) {
  if (const llvm::ArrayRef<Symbol*> exact = ExactOverloads(sema, callee, arguments);
      !exact.empty()) {
    const Choice choice = Choose(sema, callee, exact, arguments, candidates);
    const Candidate* best = choice.best;
    if (best != nullptr && !choice.is_tied && best->function != nullptr && best->cost == 0 &&
        best->misplaced == 0) {
      return choice;
    }
  }
  return Choose(sema, callee, callee.overloads, arguments, candidates);
}

// Most candidates that drop out are never shown, so the words are made only now.
std::string WhyNot(const Candidate& candidate, llvm::ArrayRef<Expr*> arguments) {
  const llvm::ArrayRef<BuiltinParameter> parameters = candidate.signature.parameters;
  if (candidate.has_wrong_count) {
    return "it takes " + std::to_string(parameters.size()) +
           (parameters.size() == 1 ? " argument" : " arguments");
  }
  if (!candidate.misfit) return candidate.why_not;
  const size_t index = *candidate.misfit;
  return "argument " + std::to_string(index + 1) + " is " + Quoted(arguments[index]->type) +
         ", and it takes " + Quoted(parameters[index].type);
}

Expr* ReportFailedCall(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments,
                       llvm::ArrayRef<Candidate> candidates, const Candidate* tied) {
  const std::string call = "'" + callee.name.str() + "(" + ListTypes(arguments) + ")'";
  MakeError(sema, callee.position,
            tied != nullptr ? "the call " + call + " is ambiguous"
                            : "no matching function for the call " + call);
  for (const Candidate& candidate : candidates.take_front(kMaxCandidateNotes)) {
    if (candidate.symbol == nullptr || (tied != nullptr && candidate.rank() != tied->rank()))
      continue;
    sema.reporter.Note(
        candidate.symbol->position,
        tied != nullptr ? "a candidate" : "not this one: " + WhyNot(candidate, arguments));
  }
  if (!callee.builtin.empty() && tied == nullptr) {
    const std::vector<std::string> forms = DescribeBuiltin(callee.builtin, callee.builtin_owner);
    for (const std::string& form : llvm::ArrayRef(forms).take_front(kMaxCandidateNotes)) {
      sema.reporter.Note(Position::kNone, "built in: " + form);
    }
  }
  return MakeError(sema);
}

enum class Receiver : uint8_t { kBuiltin, kFunction, kMethod };

// Converts an `in` argument. Any other stays as it is, since it is converted as it is copied.
Expr* Pass(Sema& sema, Expr* argument, const BuiltinParameter& parameter, Receiver receiver) {
  const Type* type = parameter.type;
  const bool is_builtin = receiver == Receiver::kBuiltin;
  if (type->Is(Type::Kind::kError)) return MakeError(sema);
  if (type->IsUnbounded() && (parameter.passing == Passing::kIn || HoldsResources(type))) {
    MarkAddressed(sema, argument);
    return argument;
  }
  if (parameter.passing == Passing::kIn) {
    if (type->IsObject(ObjectKind::Class::kRayQuery)) MarkAddressed(sema, argument);
    // A built-in's own narrowing, as of a coordinate, is none of the user's doing.
    if (!is_builtin || argument->type->components() > type->components())
      WarnOfLoss(sema, argument, type);
    return Coerce(sema, argument, type);
  }
  if (DerivesFrom(argument->type, type)) argument = ToBase(sema, argument, type);
  // A resource may be passed `inout`, and is then not written back; so may an amplification
  // payload.
  const bool is_lent = parameter.passing != Passing::kOut && !type->IsNumeric() &&
                       argument->type->plain == type->plain && (is_builtin || HoldsResources(type));
  if (is_lent && argument->category != Expr::Category::kWritable) return argument;
  // DXC does not look for `const` in the arguments of a method, and engines count on that.
  if (receiver == Receiver::kMethod && argument->category == Expr::Category::kReadOnly &&
      argument->type->plain == type->plain && !IsInConstObject(*argument)) {
    MarkLent(sema, argument);
    return argument;
  }
  if (parameter.passing == Passing::kReference && argument->type->plain != type->plain) {
    return MakeError(
        sema, argument->position,
        "this argument must be " + Quoted(type) + " itself, not " + Quoted(argument->type));
  }
  return MarkWritten(sema, argument, "write a result to") ? argument : MakeError(sema);
}

Expr* CallFunction(Sema& sema, Function& target, const Callee& callee,
                   llvm::ArrayRef<Expr*> arguments) {
  TranscribeChoice(sema, {callee.position, &target});
  llvm::SmallVector<Expr*, 8> operands;
  if (target.object != nullptr) {
    Expr* object = callee.object;
    if (object == nullptr && sema.function != nullptr && sema.function->object != nullptr) {
      object = CheckThis(sema, callee.position);
    }
    if (object == nullptr || !DerivesFrom(object->type, target.object)) {
      return MakeError(sema, callee.position, "the method '" + callee.name + "' needs an object");
    }
    if (!target.is_const && IsInConstObject(*object)) {
      return MakeError(
          sema, callee.position,
          "a const method cannot call '" + callee.name + "' on its object: that is not const");
    }
    operands.push_back(ToBase(sema, object, target.object));
    MarkLent(sema, operands.back(), &target);
  }
  const Receiver receiver =
      EnclosingRecord(target.scope) != nullptr ? Receiver::kMethod : Receiver::kFunction;
  for (const auto [index, parameter] : llvm::enumerate(target.parameters)) {
    Expr* argument =
        index < arguments.size() ? arguments[index] : DefaultOf(sema, *parameter, callee.position);
    if (argument == nullptr)
      return MakeError(sema, callee.position, "too few arguments for '" + callee.name + "'");
    if (argument->is_error()) return argument;
    DiagnoseArgument(sema.diagnoser, *argument, *parameter);
    if (Find(parameter->annotations, Attr::kVkExtReference) != nullptr) {
      MarkAddressed(sema, argument);
      if (argument->category == Expr::Category::kWritable) MarkLent(sema, argument);
    }
    operands.push_back(Pass(sema, argument, {parameter->type, parameter->passing}, receiver));
    if (operands.back()->is_error()) return MakeError(sema);
  }
  if (target.object == nullptr && !operands.empty()) NoteTypeDefinition(sema, target, operands);
  Use(sema, target, callee.position);
  if (target.result->Is(Type::Kind::kError)) return MakeError(sema);
  Expr* call = MakeNode(sema, Expr::Kind::kCall, target.result, callee.position, operands);
  call->function = &target;
  call->has_object = target.object != nullptr;
  call->is_constant = target.is_constexpr && sema.evaluator.CanRun(*call);
  call->has_call = !call->is_constant;
  const bool skips_object = callee.object != nullptr && target.object == nullptr;
  return skips_object ? AfterEffectsOf(sema, callee.object, call) : call;
}

Expr* CallBuiltin(Sema& sema, const BuiltinSignature& signature, const Callee& callee,
                  llvm::ArrayRef<Expr*> arguments) {
  using Result = BuiltinSignature::Result;
  DiagnoseBuiltinArguments(sema.diagnoser, NameOf(signature), arguments);
  if (callee.template_arguments) {
    DiagnoseBuiltinTemplateArguments(sema.diagnoser, NameOf(signature), callee.builtin_owner,
                                     callee.position);
  }
  if (IsChoice(signature) && llvm::all_of(arguments.drop_front(), HasLiteralType)) {
    Expr* condition = Pass(sema, arguments[0], signature.parameters[0], Receiver::kBuiltin);
    return SelectLiteral(sema, signature.result, {condition, arguments[1], arguments[2]},
                         callee.position);
  }
  llvm::SmallVector<Expr*, 8> operands;
  if (callee.object != nullptr) {
    if (callee.object->type->object->IsAddressed()) MarkAddressed(sema, callee.object);
    operands.push_back(callee.object);
  }
  for (const auto [argument, parameter] : llvm::zip_equal(arguments, signature.parameters)) {
    operands.push_back(Pass(sema, argument, parameter, Receiver::kBuiltin));
    if (operands.back()->is_error()) return MakeError(sema);
  }
  Expr* call = MakeNode(sema, Expr::Kind::kBuiltin, signature.result, callee.position, operands);
  BuiltinSignature* own = sema.program.arena.New(signature);
  for (const auto [index, argument] : llvm::enumerate(arguments.take_front(32))) {
    if (argument->is_constant) own->constant_arguments |= 1U << index;
  }
  call->builtin = own;
  TranscribeChoice(sema, {.position = callee.position, .builtin = own});
  call->has_object = callee.object != nullptr;
  call->is_constant = callee.builtin_owner == nullptr && signature.result->IsNumeric() &&
                      !operands.empty() && llvm::all_of(operands, std::mem_fn(&Expr::is_constant));
  call->has_call |= HasEffect(signature);
  if (signature.result_kind != Result::kValue) {
    call->category = signature.result_kind == Result::kConstAddress ? Expr::Category::kReadOnly
                                                                    : Expr::Category::kWritable;
  }
  return call->is_constant && AreLiterals(arguments) ? KeepLiteral(sema, call, arguments) : call;
}

// Nothing if more than the name and the types may count: a rival of the user's, the values of
// literals, or whether a struct is complete yet.
std::optional<KnownCalls::Call> AsPlainCall(const Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  const auto is_builtin = [](const Symbol* it) {
    return it->kind == Symbol::Kind::kBuiltinFunction;
  };
  if (callee.builtin.empty() || callee.template_arguments ||
      arguments.size() > KnownCalls::kMaxArguments || !llvm::all_of(callee.overloads, is_builtin) ||
      AreLiterals(arguments)) {
    return std::nullopt;
  }
  KnownCalls::Call call = {callee.builtin.data(), callee.builtin_owner};
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const Type* type = argument->type;
    if (!type->IsNumeric() && !type->IsObject(ObjectKind::Class::kSampler)) return std::nullopt;
    call.arguments[index] = type->plain;
  }
  return call;
}

}  // namespace

bool CanCall(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  llvm::SmallVector<Candidate, 4> candidates;
  return Resolve(sema, callee, arguments, candidates).best != nullptr;
}

Expr* CheckCall(Sema& sema, const Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  if ((callee.object != nullptr && callee.object->is_error()) ||
      llvm::any_of(arguments, std::mem_fn(&Expr::is_error)) ||
      (callee.template_arguments && AnyIs(*callee.template_arguments, Type::Kind::kError))) {
    return MakeError(sema);
  }
  if (callee.empty()) {
    const Type* type = callee.object->type;
    const UserRecord* record = AsUserRecord(type);
    return MakeError(
        sema, callee.position,
        "no method named '" + callee.name + "' in " + Quoted(type) +
            (record != nullptr               ? sema.symbols.ExplainMissing(
                                                   record->members, sema.program.names.Get(callee.name), true)
             : type->Is(Type::Kind::kObject) ? DidYouMean(callee.name, BuiltinNames(type))
                                             : ""));
  }
  const std::optional<KnownCalls::Call> plain = AsPlainCall(callee, arguments);
  if (const BuiltinSignature* known = plain ? sema.known_calls.Find(*plain) : nullptr) {
    return CallBuiltin(sema, *known, callee, arguments);
  }
  llvm::SmallVector<Candidate, 4> candidates;
  const auto [best, is_tied] = Resolve(sema, callee, arguments, candidates);
  if (best == nullptr || is_tied)
    return ReportFailedCall(sema, callee, arguments, candidates, best);
  if (plain && best->prevails)
    sema.known_calls.Add(*plain, *sema.program.arena.New(best->signature));
  if (best->function == nullptr && !best->prevails && callee.builtin_owner == nullptr &&
      llvm::all_of(arguments, [](const Expr* argument) {
        return argument->type->IsNumeric() && !IsLiteral(argument->type->scalar);
      })) {
    sema.reporter.Extension(callee.position, "'" + callee.name + "(" + ListTypes(arguments) + ")'");
  }
  return best->function != nullptr ? CallFunction(sema, *best->function, callee, arguments)
                                   : CallBuiltin(sema, best->signature, callee, arguments);
}

}  // namespace weft::hlsl
