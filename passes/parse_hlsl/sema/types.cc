#include "passes/parse_hlsl/sema/types.h"

#include "passes/parse_hlsl/sema/builtin_templates.h"
#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {
namespace {

uint8_t ModifierOf(Qualifier qualifier) {
  constexpr uint8_t kModifiers[] = {kConst, kRowMajor, kColumnMajor, kSnorm, kUnorm, kCoherent};
  if (qualifier < Qualifier::kConst || qualifier > Qualifier::kCoherent) return 0;
  return kModifiers[static_cast<int>(qualifier) - static_cast<int>(Qualifier::kConst)];
}

}  // namespace

void AddQualifier(Specifiers& specifiers, const Name& word, Position at) {
  const Qualifier qualifier = word.qualifier;
  specifiers.qualifiers.push_back({&word, at, specifiers.type != nullptr});
  specifiers.modifiers |= ModifierOf(qualifier);
  specifiers.is_static |= qualifier == Qualifier::kStatic;
  specifiers.is_groupshared |= qualifier == Qualifier::kGroupshared;
  specifiers.is_unsigned |= qualifier == Qualifier::kUnsigned;
  specifiers.is_in |= qualifier == Qualifier::kIn || qualifier == Qualifier::kInOut;
  specifiers.is_out |= qualifier == Qualifier::kOut || qualifier == Qualifier::kInOut;
  if (qualifier == Qualifier::kRecorded) {
    specifiers.annotations.push_back({FindWrittenAttribute(word.text)->id, at});
  }
}

const Type* QualifiedType(Sema& sema, const Specifiers& specifiers) {
  const Type* type = specifiers.type;
  if (IsDependent(type)) return type;
  if (specifiers.is_unsigned && type->IsNumeric() && IsInteger(type->scalar) &&
      IsSigned(type->scalar)) {
    type =
        sema.types.WithScalar(type, static_cast<Scalar>(static_cast<int>(Usual(type->scalar)) + 1));
  }
  return sema.types.WithModifiers(type, specifiers.modifiers);
}

const Type* QualifiedPattern(Sema& sema, const Specifiers& specifiers) {
  if (IsDependent(specifiers.type) && (specifiers.modifiers & kConst) != 0) {
    return NewPattern(sema, Pattern::Kind::kConst, nullptr, {{specifiers.type}});
  }
  return QualifiedType(sema, specifiers);
}

const Type* Orient(Sema& sema, const Type* type, bool row_major) {
  const Type* inner = type->Innermost();
  if (!inner->Is(Type::Kind::kMatrix) || (inner->modifiers & (kRowMajor | kColumnMajor)) != 0) {
    return type;
  }
  return sema.types.WithModifiers(type, row_major ? kRowMajor : kColumnMajor);
}

// A `#pragma pack_matrix` sticks to the alias.
const Type* AliasedType(Sema& sema, const Specifiers& specifiers) {
  DiagnoseQualifiers(sema.diagnoser, specifiers.qualifiers, specifiers.type, AttributeRow::kOnType);
  if (specifiers.row_major_by_default == sema.program.options.row_major) return specifiers.type;
  return Orient(sema, specifiers.type, specifiers.row_major_by_default);
}

TemplateArgument ArrayBound(Sema& sema, Expr* length) {
  TemplateArgument bound = {sema.types.Get(Scalar::kUint), true, 0};
  if (length == nullptr) return bound;
  bound.value = ConstantInteger(sema, length, "an array's length").value_or(1);
  if (bound.value < 1 || bound.value > UINT32_MAX) {
    sema.reporter.Error(length->position,
                        "an array cannot have " + llvm::Twine(bound.value) + " elements");
    bound.value = 1;
  }
  return bound;
}

const Type* ArrayOf(Sema& sema, const Type* element, llvm::ArrayRef<TemplateArgument> bounds,
                    Position at) {
  if (element->Is(Type::Kind::kError)) return element;
  size_t dimensions = bounds.size();
  for (const Type* inner = element; inner->Is(Type::Kind::kArray); inner = inner->element) {
    ++dimensions;
  }
  if (dimensions > kMaxArrayDimensions) {
    sema.reporter.Error(
        at, "an array has more dimensions than the limit of " + llvm::Twine(kMaxArrayDimensions));
    return sema.types.Error();
  }
  for (const TemplateArgument& bound : llvm::reverse(bounds)) {
    if (IsDependent(element) || IsDependent(bound.type)) {
      element = NewPattern(sema, Pattern::Kind::kArray, nullptr, {{element}, bound});
    } else if (element->Is(Type::Kind::kVoid) || element->Is(Type::Kind::kString) ||
               (QualifiersOf(element) & kReference) != 0 || element->IsUnbounded()) {
      sema.reporter.Error(at, "there are no arrays of '" + element->ToString() + "'");
      return sema.types.Error();
    } else {
      element = sema.types.Array(element, bound.value);
    }
  }
  return element;
}

// HLSL has no references, but DXC's `decltype` gives them, and libraries of traits count on it.
const Type* DeclaredTypeOf(Sema& sema, Expr* value) {
  value = Settle(sema, value);
  if (value->Is(Expr::Kind::kIndex) && value->category != Expr::Category::kValue) {
    const bool is_const = value->category == Expr::Category::kReadOnly;
    return sema.types.WithModifiers(value->type->plain, kReference | (is_const ? kConst : 0));
  }
  const bool is_const = value->Is(Expr::Kind::kVariable) && IsConst(value->variable->type);
  return sema.types.WithModifiers(value->type->plain, is_const ? kConst : 0);
}

const Type* ApplyTemplate(Sema& sema, Symbol& generic, const TemplateArguments& arguments,
                          const TemplateUse& use) {
  if (AnyIs(arguments, Type::Kind::kError)) return sema.types.Error();
  auto* own = generic.As<Template>();
  if (AnyIs(arguments, Type::Kind::kDependent) &&
      (own == nullptr || own->form == Template::Form::kRecord)) {
    return NewPattern(sema, Pattern::Kind::kInstance, &generic, arguments);
  }
  if (own == nullptr) return ApplyBuiltin(sema, *generic.As<BuiltinTemplate>(), arguments, use);
  Symbol* instance = Instantiate(sema, *own, arguments, use.name);
  return instance != nullptr ? instance->As<TypeSymbol>()->type : sema.types.Error();
}

const Type* EnclosingInstance(Sema& sema, const Template& generic) {
  for (const Scope* scope = sema.scope; scope != nullptr; scope = scope->parent) {
    if (scope->record != nullptr && scope->record->origin == &generic) return scope->record->type;
  }
  return nullptr;
}

bool RequireValueType(Sema& sema, const Type* type, Position at) {
  CompleteType(sema, type, at);
  const Type* inner = type->Innermost();
  if (inner->Is(Type::Kind::kError)) return false;
  if (IsDependent(inner)) {
    sema.reporter.Error(at,
                        "'auto' needs a variable with an initializer, or a function with a body");
    return false;
  }
  if (inner->Is(Type::Kind::kVoid) ||
      (inner->Is(Type::Kind::kStruct) && !inner->record->is_complete)) {
    sema.reporter.Error(at, "'" + inner->ToString() + "' is an incomplete type");
    return false;
  }
  if (LeafCount(type) > kMaxScalarsInType) {
    sema.reporter.Error(at, "'" + type->ToString() + "' is larger than the limit of " +
                                llvm::Twine(kMaxScalarsInType) + " scalars");
    return false;
  }
  return true;
}

}  // namespace weft::hlsl
