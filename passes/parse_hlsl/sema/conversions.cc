#include "passes/parse_hlsl/sema/conversions.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

// From the lightest to the gravest. A conversion is seen as a step from the source up to the
// common type, then one down to the target.
enum class Fault : uint8_t {
  kTieBreak,  // where DXC sees an ambiguity: 1 prefers int, and float prefers float to float1
  kSplat,
  kPromotion,
  kSignDown,
  kSignUp,
  kCastDown,
  kCastUp,
  kTruncation,
};

constexpr uint64_t Cost(Fault fault) { return uint64_t{1} << (7 * static_cast<unsigned>(fault)); }

unsigned Precision(Scalar scalar) { return IsRelaxed(scalar) ? 16 : BitWidth(scalar); }

bool IsPromotion(Scalar from, Scalar to) {
  if (IsLiteral(from) || from == Scalar::kBool || IsFloat(from) != IsFloat(to)) return false;
  if (Usual(from) == Usual(to)) {
    // From 10 or 12 bits to 16, and from at least 16 to just so many.
    return IsMinimum(from) && (IsMinimum(to) ? to == Usual(to) || to > from : IsFloat(to));
  }
  if (IsFloat(from)) return Usual(to) > Usual(from);
  return Precision(to) > Precision(from) && (!IsMinimum(from) || IsSigned(from) == IsSigned(to));
}

uint64_t StepCost(Scalar from, Scalar to, Fault sign, Fault cast) {
  if (from == to) return 0;
  const bool same_class = IsFloat(from) ? IsFloat(to) : IsInteger(from) && IsInteger(to);
  if (!same_class || IsMinimum(from) || Usual(from) != from || Usual(to) != to || IsMinimum(to)) {
    return Cost(cast);
  }
  if (IsLiteral(from)) return to == Concrete(from) ? 0 : Cost(Fault::kTieBreak);
  return Cost(IsInteger(from) && Precision(from) == Precision(to) ? sign : cast);
}

uint64_t ScalarCost(Scalar from, Scalar to) {
  const Scalar common = CommonScalar(from, to);
  const uint64_t up = from != common && IsPromotion(from, common)
                          ? Cost(Fault::kPromotion)
                          : StepCost(from, common, Fault::kSignUp, Fault::kCastUp);
  const uint64_t cost = up + StepCost(common, to, Fault::kSignDown, Fault::kCastDown);
  const bool has_twin = Usual(from) != from || Usual(to) != to;
  const unsigned ties = (has_twin && Usual(from) != Usual(to) ? 1 : 0) +
                        (IsMinimum(from) && IsInteger(from) && !IsInteger(to) ? 1 : 0);
  return cost + ties * Cost(Fault::kTieBreak);
}

// To DXC an enum is as far from one number as from another. Its underlying type breaks the tie.
uint64_t EnumCost(Scalar underlying, Scalar to) {
  unsigned ties = IsSigned(underlying) != IsSigned(to) ? 1 : 0;
  if (!IsPromotion(underlying, to)) ties += Precision(to) == Precision(underlying) ? 2 : 4;
  ties = underlying == to ? 0 : IsInteger(to) ? 1 + ties : 7;
  return Cost(Fault::kCastUp) + (to == Scalar::kBool ? Cost(Fault::kCastDown) : 0) +
         ties * Cost(Fault::kTieBreak);
}

bool IsOneDimensional(const Type* type) { return type->rows == 1 || type->columns == 1; }

bool LeavesConvert(const Type* from, const Type* to) {
  if (LeafCount(from) < LeafCount(to) || LeafCount(from) > kMaxScalarsInValue) return false;
  if (IsAllScalars(from) && IsAllScalars(to)) return true;
  llvm::SmallVector<const Type*> sources;
  llvm::SmallVector<const Type*> targets;
  AppendLeafTypes(from, sources);
  AppendLeafTypes(to, targets);
  return llvm::all_of(llvm::zip(sources, targets), [](const auto& pair) {
    const auto [source, target] = pair;
    return source->plain == target->plain || (HasScalars(source) && HasScalars(target));
  });
}

// Given that they have as many.
bool HaveSameLeaves(const Type* from, const Type* to) {
  llvm::SmallVector<const Type*> sources;
  llvm::SmallVector<const Type*> targets;
  AppendLeafTypes(from, sources);
  AppendLeafTypes(to, targets);
  return llvm::equal(sources, targets, [](const Type* source, const Type* target) {
    return source->plain == target->plain ||
           (source->IsNumeric() && target->IsNumeric() && source->scalar == target->scalar);
  });
}

bool AreTwins(const Type* a, const Type* b) {
  return a->IsNumeric() && a->kind == b->kind && a->rows == b->rows && a->columns == b->columns &&
         Usual(a->scalar) == Usual(b->scalar);
}

}  // namespace

bool IsAllScalars(const Type* type) {
  return !Contains(type, [](const Type* part) { return !HasScalars(part) && !IsAggregate(part); });
}

void AppendLeafTypes(const Type* type, llvm::SmallVectorImpl<const Type*>& leaves) {
  if (LeafCount(type) == 0) return;
  if (type->Is(Kind::kArray)) {
    for (unsigned i = 0; i < type->count; ++i) AppendLeafTypes(type->element, leaves);
  } else if (type->Is(Kind::kStruct)) {
    if (type->record->base != nullptr) AppendLeafTypes(type->record->base, leaves);
    for (const Field& field : type->record->fields) AppendLeafTypes(field.type, leaves);
  } else {
    leaves.append(LeafCount(type), type);
  }
}

bool DerivesFrom(const Type* derived, const Type* base) {
  for (; derived != nullptr && derived->Is(Kind::kStruct); derived = derived->record->base) {
    if (derived->plain == base->plain) return true;
  }
  return false;
}

bool Narrows(Scalar from, Scalar to) {
  if (IsLiteral(from) || from == Scalar::kBool || to == Scalar::kBool) return false;
  if (IsFloat(from) == IsFloat(to)) return Precision(to) < Precision(from);
  const auto bits = [](Scalar scalar) { return IsRelaxed(scalar) ? 16 : BitWidth(scalar); };
  return bits(to) < bits(from);
}

bool ShapeConverts(const Type* from, const Type* to) {
  if (from->components() == 1 || to->components() == 1) return true;
  if (from->kind == to->kind) return to->rows <= from->rows && to->columns <= from->columns;
  if (from->components() == to->components()) return true;
  return IsOneDimensional(from) && IsOneDimensional(to) && to->components() < from->components();
}

const Type* CommonShape(const Type* left, const Type* right) {
  if (left->components() < right->components()) std::swap(left, right);
  if (ShapeConverts(right, left)) return left;
  return ShapeConverts(left, right) ? right : nullptr;
}

bool ConvertsImplicitly(const Type* from, const Type* to, unsigned hlsl_version) {
  if (from->plain == to->plain) return true;
  if (HasScalars(from) && to->IsNumeric()) {
    return ShapeConverts(from, to) && !(from->Is(Kind::kEnum) && AsUserRecord(from)->is_scoped);
  }
  if (from->Is(Kind::kHeapElement)) {
    return to->IsResource() && to->IsObject(ObjectKind::Class::kSampler) == (from->count != 0);
  }
  if (from->IsObject(ObjectKind::Class::kConstantBuffer) && !to->Is(Kind::kObject)) {
    return ConvertsImplicitly(from->element, to, hlsl_version);
  }
  if (from->IsObject(ObjectKind::Class::kPointer) && to->IsObject(ObjectKind::Class::kPointer)) {
    return from->element->plain == to->element->plain;
  }
  if (from->IsResource() && from->object == to->object && from->count == to->count) {
    return from->element != nullptr && AreTwins(from->element, to->element);
  }
  if (!IsAggregate(from) || !IsAggregate(to)) return false;
  if (DerivesFrom(from, to)) return true;
  if (to->IsUnbounded())
    return from->Is(Kind::kArray) && from->element->plain == to->element->plain;
  if (LeafCount(from) != LeafCount(to) || !LeavesConvert(from, to)) return false;
  // Before HLSL 2021, structs that are laid out alike convert.
  if (hlsl_version < 2021) return true;
  // Since then, only what a cast could not name does: arrays, and a struct without a name.
  if (from->Is(Kind::kArray) && to->Is(Kind::kArray)) {
    return (from->count == to->count &&
            ConvertsImplicitly(from->element, to->element, hlsl_version)) ||
           HaveSameLeaves(from, to);
  }
  const UserRecord* record = AsUserRecord(to);
  return record != nullptr && record->is_unnamed && HaveSameLeaves(from, to);
}

bool ConvertsExplicitly(const Type* from, const Type* to) {
  if (to->Is(Kind::kVoid)) return true;
  if (to->IsUnbounded() || from->IsUnbounded()) return false;
  if (ConvertsImplicitly(from, to, /*hlsl_version=*/2018)) return true;
  if (from->IsObject(ObjectKind::Class::kConstantBuffer))
    return ConvertsExplicitly(from->element, to);
  if (HasScalars(from) && HasScalars(to)) return ShapeConverts(from, to);
  if (from->Is(Kind::kObject) && IsAggregate(to)) return LeavesConvert(from, to);
  if (from->IsObject(ObjectKind::Class::kPointer)) return to->Is(Kind::kScalar);
  if (HasScalars(from) && from->components() == 1) {
    return to->IsObject(ObjectKind::Class::kPointer) ||
           (IsAggregate(to) && LeafCount(to) <= kMaxScalarsInValue);
  }
  const auto is_flat = [](const Type* type) { return HasScalars(type) || IsAggregate(type); };
  return is_flat(from) && is_flat(to) && LeavesConvert(from, to);
}

uint64_t ConversionCost(const Type* from, const Type* to) {
  if (from->plain == to->plain) return 0;
  if (!HasScalars(from) || !HasScalars(to)) {
    if (to->IsUnbounded() || from->Is(Kind::kHeapElement)) return Cost(Fault::kSplat);
    uint64_t steps = 0;
    for (const Type* base = from; DerivesFrom(base, to); base = base->record->base) ++steps;
    return steps != 0 ? steps * Cost(Fault::kPromotion) : Cost(Fault::kCastUp);
  }
  uint64_t cost = (from->Is(Kind::kEnum) ? EnumCost : ScalarCost)(from->scalar, to->scalar);
  if (from->components() < to->components()) cost += Cost(Fault::kSplat);
  if (from->components() > to->components()) cost += Cost(Fault::kTruncation);
  if (from->components() == to->components() && from->kind != to->kind) {
    cost += Cost(Fault::kTieBreak);
  }
  return cost;
}

}  // namespace weft::hlsl
