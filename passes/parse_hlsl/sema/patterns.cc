#include "passes/parse_hlsl/sema/patterns.h"

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/packs.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

Pattern* MakePattern(Sema& sema, Pattern::Kind kind) {
  auto* pattern = sema.program.arena.New<Pattern>();
  pattern->name = "<dependent type>";
  pattern->kind = kind;
  return pattern;
}

// The arguments with which the template `of` gives `type`, if it does.
std::optional<TemplateArguments> ArgumentsOf(TypeTable& types, Symbol* of, const Type* type) {
  const auto number = [&](int64_t value) {
    return TemplateArgument{types.Get(Scalar::kInt), true, value};
  };
  const auto* builtin = of->As<BuiltinTemplate>();
  if (builtin == nullptr) {
    for (; type != nullptr && type->Is(Kind::kStruct); type = type->record->base) {
      const UserRecord* record = AsUserRecord(type);
      if (record != nullptr && record->origin == of) return Unpacked(record->arguments);
    }
    return std::nullopt;
  }
  const TemplateArgument scalar = {types.Get(Concrete(type->scalar))};
  switch (builtin->form) {
    case BuiltinTemplate::Form::kVector:
      if (!type->Is(Kind::kVector)) return std::nullopt;
      return TemplateArguments{scalar, number(type->columns)};
    case BuiltinTemplate::Form::kMatrix:
      if (!type->Is(Kind::kMatrix)) return std::nullopt;
      return TemplateArguments{scalar, number(type->rows), number(type->columns)};
    case BuiltinTemplate::Form::kObject:
      if (type->object != builtin->object) return std::nullopt;
      if (type->element == nullptr) return TemplateArguments{number(type->count)};
      if (!type->object->takes_count()) return TemplateArguments{{type->element->plain}};
      return TemplateArguments{{type->element->plain}, number(type->count)};
    default:
      break;
  }
  if (!type->Is(Kind::kSpirv)) return std::nullopt;
  // Of inline SPIR-V, the operands that are types can be deduced.
  TemplateArguments arguments = {number(type->count)};
  if (builtin->form == BuiltinTemplate::Form::kSpirvType) {
    llvm::append_values(arguments, number(type->rows), number(type->columns));
  }
  if (builtin->form == BuiltinTemplate::Form::kIntegralConstant && type->operands.size() == 1) {
    return TemplateArguments{{type->operands[0].type}, number(type->operands[0].value)};
  }
  if (builtin->form == BuiltinTemplate::Form::kLiteral) return TemplateArguments{{type}};
  for (const SpirvOperand& operand : type->operands) {
    arguments.push_back(
        {operand.kind == SpirvOperand::Kind::kType ? operand.type : types.Spirv(0, operand)});
  }
  return arguments;
}

// Whether a pattern has a parameter that is still to be found.
bool IsOpen(const TemplateArgument& argument, size_t given) {
  if (!argument.type->Is(Kind::kDependent)) return false;
  const auto& pattern = static_cast<const Pattern&>(*argument.type->record);
  if (pattern.kind == Pattern::Kind::kParameter) return pattern.is_pack || pattern.index >= given;
  return llvm::any_of(pattern.arguments,
                      [&](const TemplateArgument& part) { return IsOpen(part, given); });
}

void AppendPacks(const TemplateArgument& argument, llvm::SmallVectorImpl<unsigned>& packs) {
  if (!IsDependent(argument.type) || IsExpansion(argument)) return;
  const auto& pattern = static_cast<const Pattern&>(*argument.type->record);
  if (pattern.is_pack && !llvm::is_contained(packs, pattern.index)) packs.push_back(pattern.index);
  for (const TemplateArgument& part : pattern.arguments) AppendPacks(part, packs);
}

// Each of `actuals` gives one element of each pack in `pattern`. The user may have given the first.
bool MatchExpansion(Sema& sema, const TemplateArgument& pattern,
                    llvm::ArrayRef<TemplateArgument> actuals, size_t given,
                    PartialArguments& deduced) {
  llvm::SmallVector<unsigned, 2> packs;
  AppendPacks(pattern, packs);
  if (llvm::any_of(packs, [&](unsigned pack) { return pack >= deduced.size(); })) return false;
  const PartialArguments before = deduced;
  std::vector<TemplateArguments> elements(packs.size());
  for (const auto [pack, own] : llvm::zip_equal(packs, elements)) {
    if (pack < given) own = Unpacked(*before[pack]);
  }
  for (const auto [index, actual] : llvm::enumerate(actuals)) {
    const auto is_open = [&](const TemplateArguments& own) { return own.size() == index; };
    if (llvm::none_of(elements, is_open)) continue;
    for (const unsigned pack : packs) deduced[pack].reset();
    if (!Match(sema, pattern, actual, given, deduced)) return false;
    for (const auto [pack, own] : llvm::zip_equal(packs, elements)) {
      if (is_open(own) && deduced[pack]) own.push_back(*deduced[pack]);
    }
  }
  for (const auto [pack, own] : llvm::zip_equal(packs, elements)) {
    const bool was_deduced = pack >= given && before[pack];
    // Nothing is learnt from `typename Ts::type...`.
    if (own.size() < actuals.size()) {
      deduced[pack] = before[pack];
    } else if (was_deduced && !llvm::equal(Unpacked(*before[pack]), own, AreSame)) {
      return false;
    } else {
      deduced[pack] = PackArgument(sema, own);
    }
  }
  return true;
}

// How much of a template's signature is spelled out; the more specific template wins a tie.
int Specificity(llvm::ArrayRef<TemplateArgument> patterns) {
  int total = 0;
  for (const TemplateArgument& argument : patterns) {
    if (!argument.type->Is(Type::Kind::kDependent)) {
      total += 2;
    } else if (const auto* pattern = static_cast<const Pattern*>(argument.type->record);
               pattern->kind != Pattern::Kind::kParameter) {
      total += (IsExpansion(argument) ? 0 : 1) + Specificity(pattern->arguments);
    }
  }
  return total;
}

}  // namespace

const Type* NewPattern(Sema& sema, Pattern::Kind kind, Symbol* of, TemplateArguments arguments) {
  Pattern* pattern = MakePattern(sema, kind);
  pattern->of = of;
  pattern->arguments = std::move(arguments);
  return sema.types.Dependent(pattern);
}

const Type* ParameterPattern(Sema& sema, unsigned index, bool is_pack) {
  Pattern* pattern = MakePattern(sema, Pattern::Kind::kParameter);
  pattern->index = index;
  pattern->is_pack = is_pack;
  return sema.types.Dependent(pattern);
}

const Type* ExpansionOf(Sema& sema, const TemplateArgument& pattern) {
  return NewPattern(sema, Pattern::Kind::kExpansion, nullptr, {pattern});
}

bool IsExpansion(const TemplateArgument& pattern) {
  return IsDependent(pattern.type) &&
         static_cast<const Pattern*>(pattern.type->record)->kind == Pattern::Kind::kExpansion;
}

// Where patterns tell no more, fewer parameters are more specific, and any are more so than a pack.
// Beside a pack, each other parameter demands one more argument.
int Specificity(const Template& generic) {
  const int count = static_cast<int>(generic.parameters.size());
  const auto packs = static_cast<int>(
      llvm::count_if(generic.parameters, [](const TemplateParameter& it) { return it.is_pack; }));
  return 64 * Specificity(generic.patterns) + (packs == 0 ? -count : count - packs - 63);
}

uint8_t QualifiersOf(const Type* type) {
  return type->Innermost()->modifiers & (kConst | kReference);
}

bool AreSame(const TemplateArgument& a, const TemplateArgument& b) {
  return a.is_value == b.is_value &&
         (a.is_value
              ? a.value == b.value
              : a.type->plain == b.type->plain && QualifiersOf(a.type) == QualifiersOf(b.type));
}

bool Match(Sema& sema, const TemplateArgument& pattern, const TemplateArgument& actual,
           size_t given, PartialArguments& deduced) {
  TypeTable& types = sema.types;
  if (!IsOpen(pattern, given)) return true;
  const auto& shape = static_cast<const Pattern&>(*pattern.type->record);
  if (shape.kind == Pattern::Kind::kParameter) {
    if (shape.index >= deduced.size()) return false;
    std::optional<TemplateArgument>& slot = deduced[shape.index];
    if (!slot) slot = actual;
    return AreSame(*slot, actual);
  }
  if (actual.is_value) return false;
  std::optional<TemplateArguments> parts;
  if (shape.kind == Pattern::Kind::kInstance) {
    parts = ArgumentsOf(types, shape.of, actual.type);
  } else if (shape.kind == Pattern::Kind::kConst) {
    if (IsConst(actual.type)) parts = {{{actual.type->plain}}};
  } else if (shape.kind == Pattern::Kind::kApplied) {
    const Type* guise = TemplateBehind(sema, actual.type);
    if (guise == actual.type) return false;
    parts = ArgumentsOf(types, AsUserRecord(guise)->stands_for, actual.type);
    if (parts) parts->insert(parts->begin(), {guise});
  } else if (actual.type->Is(Kind::kArray)) {
    parts = {{actual.type->element}, {types.Get(Scalar::kUint), true, actual.type->count}};
  }
  return parts && MatchAll(sema, shape.arguments, *parts, given, deduced);
}

bool MatchAll(Sema& sema, llvm::ArrayRef<TemplateArgument> patterns,
              llvm::ArrayRef<TemplateArgument> actuals, size_t given, PartialArguments& deduced) {
  for (const auto [index, pattern] : llvm::enumerate(patterns)) {
    if (IsExpansion(pattern)) {
      return index + 1 < patterns.size() ||
             MatchExpansion(sema, static_cast<const Pattern*>(pattern.type->record)->arguments[0],
                            actuals.drop_front(index), given, deduced);
    }
    if (index == actuals.size()) break;
    if (!Match(sema, pattern, actuals[index], given, deduced)) return false;
  }
  return true;
}

}  // namespace weft::hlsl
