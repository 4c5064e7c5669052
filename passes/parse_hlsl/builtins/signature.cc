// As in DXC, an intrinsic is not a set of overloads to rank. Its arguments are merged into one
// scalar type and one shape, and those give its only signature:
//
//   max(uint3, 1.5)  against "N* (N*, N*)"  is  float3 max(float3, float3)

#include "passes/parse_hlsl/builtins/signature.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;
using Shape = Slot::Shape;
using Word = Slot::Word;

// What the arguments decide.
struct Deduction {
  std::optional<Scalar> scalar;
  bool is_pinned = false;  // by an argument that is passed by reference
  Kind shape = Kind::kScalar;
  unsigned rows = 1;
  unsigned columns = 1;
  const Type* type = nullptr;  // of T
};

// The member of `domain` that an argument of the type `scalar` becomes.
std::optional<Scalar> Admit(Domain domain, Scalar scalar) {
  const Scalar concrete = Concrete(scalar);
  switch (domain) {
    case Domain::kNumber:
      return scalar == Scalar::kBool ? Scalar::kFloat : concrete;
    case Domain::kFloat:
      return IsFloat(scalar) && scalar != Scalar::kDouble ? concrete : Scalar::kFloat;
    case Domain::kAnyFloat:
      return IsFloat(scalar) ? concrete : Scalar::kFloat;
    case Domain::kInteger:
      return IsInteger(scalar) ? concrete : Scalar::kInt;
    case Domain::kWord:
      if (scalar == Scalar::kBool) return Scalar::kUint;
      return BitWidth(concrete) == 32 ? std::optional(concrete) : std::nullopt;
    case Domain::kHalfWord:
      if (IsLiteral(scalar)) return IsFloat(scalar) ? Scalar::kFloat16 : Scalar::kInt16;
      return BitWidth(scalar) == 16 ? std::optional(scalar) : std::nullopt;
    default:
      return concrete;
  }
}

// Scalars splat, and vectors or matrices are cut to the smallest.
bool MergeShape(Deduction& deduction, const Type* argument) {
  if (argument->Is(Kind::kScalar)) return true;
  if (deduction.shape == Kind::kScalar) {
    deduction.shape = argument->kind;
    deduction.rows = argument->rows;
    deduction.columns = argument->columns;
  }
  deduction.rows = std::min(deduction.rows, argument->rows);
  deduction.columns = std::min(deduction.columns, argument->columns);
  return deduction.shape == argument->kind;
}

bool Merge(Deduction& deduction, const Slot& slot, const Type* argument) {
  if (slot.word == Word::kTemplate && deduction.type == nullptr) deduction.type = argument;
  if (slot.word == Word::kStruct) return argument->Is(Kind::kStruct);
  if (slot.word == Word::kResource) {
    if (TraitsOf(argument).Has(kOneRecord | kManyRecords)) return true;
    return argument->IsResource() && !argument->IsObject(ObjectKind::Class::kSampler) &&
           !argument->IsObject(ObjectKind::Class::kConstantBuffer);
  }
  if (slot.word != Word::kFixed && slot.word != Word::kDeduced) return true;
  if (!argument->IsNumeric()) return false;
  if (slot.word == Word::kDeduced && !deduction.is_pinned) {
    const Scalar earlier = deduction.scalar.value_or(argument->scalar);
    deduction.scalar =
        earlier == argument->scalar ? earlier : CommonScalar(earlier, argument->scalar);
    deduction.is_pinned = slot.passing == Passing::kReference;
    if (deduction.is_pinned) return argument->components() == 1;
  }
  if (slot.shape == Shape::kAnyVector && argument->Is(Kind::kMatrix)) return false;
  return (slot.shape != Shape::kAny && slot.shape != Shape::kAnyVector) ||
         MergeShape(deduction, argument);
}

// Without -enable-16bit-types the 16-bit types are the minimum-precision ones.
Scalar Available(const TypeTable& types, Scalar scalar) {
  if (types.enable_16bit_types()) return scalar;
  return scalar == Scalar::kFloat16  ? Scalar::kHalf
         : scalar == Scalar::kInt16  ? Scalar::kMin16Int
         : scalar == Scalar::kUint16 ? Scalar::kMin16Uint
                                     : scalar;
}

const Type* Shaped(TypeTable& types, Scalar scalar, const Slot& slot, const Deduction& deduction) {
  const bool is_deduced = slot.shape == Shape::kAny || slot.shape == Shape::kAnyVector;
  const unsigned rows = is_deduced ? deduction.rows : slot.rows;
  const unsigned columns = is_deduced ? deduction.columns : slot.columns;
  if (is_deduced ? deduction.shape == Kind::kMatrix : slot.shape == Shape::kMatrix) {
    return types.Matrix(scalar, rows, columns);
  }
  if (is_deduced ? deduction.shape == Kind::kVector : slot.shape == Shape::kVector) {
    return types.Vector(scalar, columns);
  }
  return types.Get(scalar);
}

const Type* WithoutLiteral(TypeTable& types, const Type* type) {
  return type->IsNumeric() ? types.WithScalar(type, Concrete(type->scalar)) : type;
}

// `argument` is null for the result.
const Type* TypeOf(TypeTable& types, const Slot& slot, const Deduction& deduction,
                   const Type* object, const Type* argument) {
  const auto named = [&](llvm::StringRef name) {
    return types.Object(FindObjectKind(name), nullptr);
  };
  switch (slot.word) {
    case Word::kVoid:
      return types.Void();
    case Word::kDeduced:
      if (slot.passing == Passing::kReference) return argument;
      return Shaped(types, *deduction.scalar, slot, deduction);
    case Word::kTemplate:
      return deduction.type ? WithoutLiteral(types, deduction.type) : types.Get(Scalar::kUint);
    case Word::kElement:
      if (slot.shape == Shape::kScalar) return object->element;
      return Shaped(types, ElementScalar(object), slot, deduction);
    case Word::kStruct:
    case Word::kResource:
    case Word::kRest:
      return WithoutLiteral(types, argument);
    case Word::kString:
      return types.String();
    case Word::kRay:
      return FindBuiltinType(types, "RayDesc");
    case Word::kScene:
      return named("RaytracingAccelerationStructure");
    case Word::kHit:
      return named("dx::HitObject");
    case Word::kPositions:
      return FindBuiltinType(types, "BuiltInTrianglePositions");
    case Word::kAnySampler:
      return argument->IsObject(ObjectKind::Class::kSampler) ? argument : named("SamplerState");
    case Word::kSampler:
      return named("SamplerState");
    case Word::kComparisonSampler:
      return named("SamplerComparisonState");
    default:
      return Shaped(types, Available(types, slot.scalar), slot, deduction);
  }
}

// Leaves one slot for each of `count` arguments.
bool FitSlots(llvm::SmallVectorImpl<Slot>& slots, size_t count) {
  if (count < slots.size() && !slots[count].is_optional) return false;
  if (count > slots.size() && (slots.empty() || slots.back().word != Word::kRest)) return false;
  slots.resize(count, Slot{Word::kRest});
  return true;
}

std::string_view NameOf(auto matches) {
  return llvm::find_if(kSlotNames, [&](const SlotName& name) { return matches(name.slot); })->text;
}

std::string DescribeSlot(const Slot& slot, const Type* object) {
  constexpr const char* kPassing[] = {"", "out ", "inout ", "inout "};
  std::string text = kPassing[static_cast<unsigned>(slot.passing)];
  const bool is_role = slot.word >= Word::kCoordinate;
  const std::string_view word = NameOf([&](const Slot& named) {
    return slot.word == Word::kDeduced ||
           (named.word == slot.word &&
            (named.scalar == slot.scalar || slot.word == Word::kElement));
  });
  if (slot.word == Word::kDeduced) {
    text += "T";
  } else if (slot.word == Word::kElement && object != nullptr) {
    if (slot.shape == Shape::kScalar) return text + object->element->ToString();
    text += Type{.kind = Kind::kScalar, .scalar = ElementScalar(object)}.ToString();
  } else if (is_role) {
    text += NameOf([&](const Slot& named) {
      return named.word == Word::kFixed && named.scalar == slot.scalar;
    });
  } else {
    text += word;
  }
  if (slot.shape == Shape::kMatrix) text += std::to_string(slot.rows) + "x";
  if (slot.shape == Shape::kVector || slot.shape == Shape::kMatrix) {
    text += std::to_string(slot.columns);
  }
  if (slot.shape == Shape::kAny) text += "<shape>";
  if (slot.shape == Shape::kAnyVector) text += "<length>";
  if (is_role) text.append(" ").append(slot.word == Word::kCoordinate ? "coordinate" : word);
  return text;
}

const char* DescribeDomain(Domain domain) {
  switch (domain) {
    case Domain::kNone:
      return "";
    case Domain::kAny:
      return ", where T is any scalar type";
    case Domain::kNumber:
      return ", where T is an integer or floating-point type";
    case Domain::kFloat:
      return ", where T is half or float";
    case Domain::kAnyFloat:
      return ", where T is half, float or double";
    case Domain::kInteger:
      return ", where T is an integer type";
    case Domain::kWord:
      return ", where T is 32 bits wide";
    case Domain::kHalfWord:
      return ", where T is 16 bits wide (see -enable-16bit-types)";
  }
  return "";
}

}  // namespace

std::optional<BuiltinSignature> Instantiate(TypeTable& types, const BuiltinRow& row,
                                            const BuiltinUse& use) {
  const Form& form = row.form;
  llvm::SmallVector<Slot, 8> slots = ParametersOf(form, TraitsOf(use.object));
  if (!FitSlots(slots, use.arguments.size())) return std::nullopt;

  Deduction deduction;
  if (!use.type_arguments.empty()) deduction.type = use.type_arguments.front();
  for (const auto [slot, argument] : llvm::zip(slots, use.arguments)) {
    if (!Merge(deduction, slot, argument)) return std::nullopt;
    if (slot.shape == Shape::kAnyVector && argument->IsLongVector() &&
        !row.lowering.takes_long_vectors) {
      return std::nullopt;
    }
  }
  if (form.domain != Domain::kNone) {
    deduction.scalar = Admit(form.domain, deduction.scalar.value_or(Scalar::kFloat));
    if (!deduction.scalar) return std::nullopt;
  }

  BuiltinSignature signature;
  signature.row = &row;
  signature.result = TypeOf(types, form.result, deduction, use.object, nullptr);
  signature.result_kind = form.result_kind;
  for (const auto [slot, argument] : llvm::zip(slots, use.arguments)) {
    signature.parameters.push_back(
        {TypeOf(types, slot, deduction, use.object, argument), slot.passing});
  }
  const Refiner refine = row.lowering.refine;
  if (refine != nullptr && !refine(types, use, signature)) return std::nullopt;
  return signature;
}

std::string Describe(const BuiltinRow& row, const Type* object) {
  std::string text = DescribeSlot(row.form.result, object) + " " + std::string(row.name) + "(";
  llvm::ListSeparator separator;
  bool is_optional = false;
  for (const Slot& slot : ParametersOf(row.form, TraitsOf(object))) {
    text += llvm::StringRef(separator);
    if (slot.is_optional && !std::exchange(is_optional, true)) text += "[";
    text += DescribeSlot(slot, object);
  }
  return text + (is_optional ? "])" : ")") + DescribeDomain(row.form.domain);
}

}  // namespace weft::hlsl
