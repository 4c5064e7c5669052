#include "passes/parse_hlsl/sema/patterns.h"

#include "llvm/ADT/STLExtras.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

// The arguments with which the template `of` gives `type`, if it does.
std::optional<TemplateArguments> ArgumentsOf(TypeTable& types, Symbol* of, const Type* type) {
  const auto number = [&](int64_t value) {
    return TemplateArgument{types.Get(Scalar::kInt), true, value};
  };
  const auto* builtin = of->As<BuiltinTemplate>();
  if (builtin == nullptr) {
    for (; type != nullptr && type->Is(Kind::kStruct); type = type->record->base) {
      const UserRecord* record = AsUserRecord(type);
      if (record != nullptr && record->origin == of) return record->arguments;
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
  if (pattern.kind == Pattern::Kind::kParameter) return pattern.index >= given;
  return llvm::any_of(pattern.arguments,
                      [&](const TemplateArgument& part) { return IsOpen(part, given); });
}

// How much of a template's signature is spelled out; the more specific template wins a tie.
int Specificity(llvm::ArrayRef<TemplateArgument> patterns) {
  int total = 0;
  for (const TemplateArgument& argument : patterns) {
    if (!argument.type->Is(Type::Kind::kDependent)) {
      total += 2;
    } else if (const auto* pattern = static_cast<const Pattern*>(argument.type->record);
               pattern->kind != Pattern::Kind::kParameter) {
      total += 1 + Specificity(pattern->arguments);
    }
  }
  return total;
}

}  // namespace

const Type* NewPattern(Sema& sema, Pattern::Kind kind, Symbol* of, TemplateArguments arguments,
                       unsigned index) {
  auto* pattern = sema.program.arena.New<Pattern>();
  pattern->name = "<dependent type>";
  pattern->kind = kind;
  pattern->of = of;
  pattern->arguments = std::move(arguments);
  pattern->index = index;
  return sema.types.Dependent(pattern);
}

int Specificity(const Template& generic) {
  return 16 * Specificity(generic.patterns) - static_cast<int>(generic.parameters.size());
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

bool Match(TypeTable& types, const TemplateArgument& pattern, const TemplateArgument& actual,
           size_t given, PartialArguments& deduced) {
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
    const UserRecord* record = AsUserRecord(actual.type);
    if (record == nullptr || record->origin == nullptr) return false;
    parts = {{record->origin->as_argument}};
    llvm::append_range(*parts, record->arguments);
  } else if (actual.type->Is(Kind::kArray)) {
    parts = {{actual.type->element}, {types.Get(Scalar::kUint), true, actual.type->count}};
  }
  return parts && llvm::all_of(llvm::zip(shape.arguments, *parts), [&](const auto& pair) {
           return Match(types, std::get<0>(pair), std::get<1>(pair), given, deduced);
         });
}

}  // namespace weft::hlsl
