#include "passes/parse_hlsl/types/type.h"

#include <algorithm>
#include <array>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/MathExtras.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

struct ScalarRow {
  std::string_view name;
  uint8_t width;      // in the IR
  uint8_t precision;  // in conversions; 0 adapts to the other operand
  bool is_signed;
  std::optional<Scalar> twin_of = std::nullopt;
};

constexpr std::array<ScalarRow, kScalarCount> kScalars = {{
    {"bool", 1, 0, false},
    {"literal int", 64, 0, true},
    {"min16int", 32, 16, true},
    {"min16uint", 32, 16, false},
    {"int16_t", 16, 16, true},
    {"uint16_t", 16, 16, false},
    {"int", 32, 32, true},
    {"uint", 32, 32, false},
    {"int64_t", 64, 64, true},
    {"uint64_t", 64, 64, false},
    {"min12int", 32, 16, true, Scalar::kMin16Int},
    {"min12int", 16, 16, true, Scalar::kInt16},
    {"min16int", 16, 16, true, Scalar::kInt16},
    {"min16uint", 16, 16, false, Scalar::kUint16},
    {"int8_t4_packed", 32, 32, false, Scalar::kUint},
    {"uint8_t4_packed", 32, 32, false, Scalar::kUint},
    {"literal float", 64, 0, true},
    {"min16float", 32, 16, true},
    {"half", 16, 16, true},
    {"half", 32, 32, true},
    {"float", 32, 32, true},
    {"double", 64, 64, true},
    {"min10float", 32, 16, true, Scalar::kMin16Float},
    {"min10float", 16, 16, true, Scalar::kFloat16},
    {"min16float", 16, 16, true, Scalar::kFloat16},
}};

const ScalarRow& RowOf(Scalar scalar) { return kScalars[static_cast<size_t>(scalar)]; }

// A scalar's name, and what it means without and with -enable-16bit-types.
struct Spelling {
  std::string_view name;
  std::optional<Scalar> usual;
  Scalar with_16bit_types;
};

// A name comes before those that are its prefixes.
constexpr Spelling kSpellings[] = {
    {"float16_t", std::nullopt, Scalar::kFloat16},
    {"float32_t", Scalar::kFloat, Scalar::kFloat},
    {"float64_t", Scalar::kDouble, Scalar::kDouble},
    {"float", Scalar::kFloat, Scalar::kFloat},
    {"uint8_t4_packed", Scalar::kPackedUint8, Scalar::kPackedUint8},
    {"uint16_t", std::nullopt, Scalar::kUint16},
    {"uint32_t", Scalar::kUint, Scalar::kUint},
    {"uint64_t", Scalar::kUint64, Scalar::kUint64},
    {"uint", Scalar::kUint, Scalar::kUint},
    {"int8_t4_packed", Scalar::kPackedInt8, Scalar::kPackedInt8},
    {"int16_t", std::nullopt, Scalar::kInt16},
    {"int32_t", Scalar::kInt, Scalar::kInt},
    {"int64_t", Scalar::kInt64, Scalar::kInt64},
    {"int", Scalar::kInt, Scalar::kInt},
    {"half", Scalar::kHalf, Scalar::kFloat16},
    {"bool", Scalar::kBool, Scalar::kBool},
    {"double", Scalar::kDouble, Scalar::kDouble},
    {"dword", Scalar::kUint, Scalar::kUint},
    {"min10float", Scalar::kMin10Float, Scalar::kMin10FloatIn16},
    {"min16float", Scalar::kMin16Float, Scalar::kMin16FloatIn16},
    {"min12int", Scalar::kMin12Int, Scalar::kMin12IntIn16},
    {"min16int", Scalar::kMin16Int, Scalar::kMin16IntIn16},
    {"min16uint", Scalar::kMin16Uint, Scalar::kMin16UintIn16},
};

Scalar CommonInteger(Scalar a, Scalar b) {
  if (RowOf(a).precision == 0 && RowOf(b).precision == 0) return Scalar::kInt;
  if (RowOf(a).precision == 0) return b;
  if (RowOf(b).precision == 0) return a;
  // Unlike in C, an unsigned operand makes the result unsigned at any width.
  const Scalar wider = std::max(a, b);
  const bool stays = !IsSigned(wider) || (IsSigned(a) && IsSigned(b));
  return stays ? wider : static_cast<Scalar>(static_cast<unsigned>(wider) + 1);
}

bool ContainsUnseen(const Type* type, llvm::function_ref<bool(const Type*)> wanted,
                    llvm::SmallPtrSetImpl<const Record*>& seen) {
  for (; type->Is(Kind::kArray); type = type->element) {
    if (wanted(type)) return true;
  }
  if (wanted(type)) return true;
  if (!type->Is(Kind::kStruct) || !seen.insert(type->record).second) return false;
  const Record& record = *type->record;
  return (record.base != nullptr && ContainsUnseen(record.base, wanted, seen)) ||
         llvm::any_of(record.fields, [&](const Field& field) {
           return ContainsUnseen(field.member_type(), wanted, seen);
         });
}

}  // namespace

bool IsSigned(Scalar scalar) { return RowOf(scalar).is_signed; }
bool IsRelaxed(Scalar scalar) { return RowOf(scalar).precision == 16 && BitWidth(scalar) == 32; }
bool IsMinimum(Scalar scalar) {
  return IsRelaxed(scalar) || (Usual(scalar) != scalar && BitWidth(scalar) == 16);
}
unsigned BitWidth(Scalar scalar) { return RowOf(scalar).width; }

Scalar Usual(Scalar scalar) { return RowOf(scalar).twin_of.value_or(scalar); }

Scalar Concrete(Scalar scalar) {
  if (scalar == Scalar::kLiteralInt) return Scalar::kInt;
  return scalar == Scalar::kLiteralFloat ? Scalar::kFloat : scalar;
}

Scalar CommonScalar(Scalar a, Scalar b) {
  if (a == b) return a;
  if (Usual(a) != a || Usual(b) != b) {
    const Scalar common = CommonScalar(Usual(a), Usual(b));
    // A minimum-precision type gives way only to an exact one of its class.
    const auto keeps = [&](Scalar own, Scalar other) {
      return IsMinimum(own) && Usual(own) == common &&
             (IsMinimum(other) || RowOf(other).precision == 0 || IsFloat(own) != IsFloat(other));
    };
    if (keeps(a, b) && keeps(b, a)) return Usual(a) == a || Usual(b) == b ? common : std::max(a, b);
    return keeps(a, b) ? a : keeps(b, a) ? b : common;
  }
  if (!IsFloat(a) && !IsFloat(b)) return CommonInteger(a, b);
  const Scalar higher = std::max(a, b);
  // A `half` of 32 bits stays one only beside what has no precision of its own.
  if (higher == Scalar::kHalf && RowOf(std::min(a, b)).precision != 0) return Scalar::kFloat;
  return IsLiteral(a) && IsLiteral(b) ? higher : Concrete(higher);
}

const Type* Type::Innermost() const {
  const Type* type = this;
  while (type->Is(Kind::kArray)) type = type->element;
  return type;
}

std::string Type::ToString() const {
  std::string scalar_name(RowOf(scalar).name);
  switch (kind) {
    case Kind::kError:
      return "<error>";
    case Kind::kVoid:
      return "void";
    case Kind::kScalar:
      return scalar_name;
    case Kind::kVector:
      if (IsLongVector()) return "vector<" + scalar_name + ", " + std::to_string(columns) + ">";
      return scalar_name + std::to_string(columns);
    case Kind::kMatrix:
      return scalar_name + std::to_string(rows) + "x" + std::to_string(columns);
    case Kind::kArray: {
      std::string bounds;
      for (const Type* type = this; type->Is(Kind::kArray); type = type->element) {
        bounds += "[" + (type->count == 0 ? "" : std::to_string(type->count)) + "]";
      }
      return Innermost()->ToString() + bounds;
    }
    case Kind::kStruct:
    case Kind::kEnum:
    case Kind::kDependent:
      return record->name;
    case Kind::kObject: {
      std::string arguments = element != nullptr ? element->ToString() : "";
      if (count != 0) arguments += (arguments.empty() ? "" : ", ") + std::to_string(count);
      return object->name.str() + (arguments.empty() ? "" : "<" + arguments + ">");
    }
    case Kind::kSpirv:
      return "vk::SpirvType<" + std::to_string(count) + ">";
    case Kind::kString:
      return "string";
    case Kind::kHeapElement:
      return count != 0 ? "SamplerDescriptorHeap element" : "ResourceDescriptorHeap element";
  }
  return "";
}

TypeTable::TypeTable(bool enable_16bit_types)
    : enable_16bit_types_(enable_16bit_types),
      error_(Intern({.kind = Kind::kError})),
      void_(Intern({.kind = Kind::kVoid})),
      string_(Intern({.kind = Kind::kString})) {
  for (unsigned i = 0; i < kScalarCount; ++i) {
    scalars_[i] = Intern({.kind = Kind::kScalar, .scalar = static_cast<Scalar>(i)});
  }
}

const Type* TypeTable::Intern(const Type& type) {
  const void* identity = type.operands.data();
  if (type.record != nullptr) identity = type.record;
  if (type.object != nullptr) identity = type.object;
  const uint32_t form = static_cast<uint32_t>(type.kind) << 16 |
                        static_cast<uint32_t>(type.scalar) << 8 | type.modifiers;
  const Key key(llvm::Make_64(type.count, form), llvm::Make_64(type.rows, type.columns),
                type.element, identity);
  const auto [entry, is_new] = types_.try_emplace(key);
  if (!is_new) return entry->second;
  Type* interned = new (memory_) Type(type);
  entry->second = interned;
  interned->as_const = nullptr;
  Type plain = type;
  plain.modifiers = 0;
  if (type.element != nullptr) plain.element = type.element->plain;
  const bool is_plain = type.modifiers == 0 && plain.element == type.element;
  interned->plain = is_plain ? interned : Intern(plain);
  return interned;
}

const Type* TypeTable::Vector(Scalar scalar, unsigned length) {
  const Type type = {.kind = Kind::kVector, .scalar = scalar, .columns = length};
  if (length == 0 || length > 4) return Intern(type);
  const Type*& known = small_vectors_[static_cast<unsigned>(scalar)][length - 1];
  if (known == nullptr) known = Intern(type);
  return known;
}

const Type* TypeTable::ScalarOrVector(Scalar scalar, unsigned length) {
  return length == 1 ? Get(scalar) : Vector(scalar, length);
}

const Type* TypeTable::Matrix(Scalar scalar, unsigned rows, unsigned columns) {
  return Intern({.kind = Kind::kMatrix, .scalar = scalar, .rows = rows, .columns = columns});
}

const Type* TypeTable::WithScalar(const Type* shape, Scalar scalar) {
  if (shape->Is(Kind::kMatrix)) return Matrix(scalar, shape->rows, shape->columns);
  return shape->Is(Kind::kVector) ? Vector(scalar, shape->columns) : Get(scalar);
}

const Type* TypeTable::Array(const Type* element, uint32_t count) {
  return Intern({.kind = Kind::kArray, .count = count, .element = element});
}

const Type* TypeTable::Object(const ObjectKind* kind, const Type* element, uint32_t count) {
  return Intern({.kind = Kind::kObject, .count = count, .element = element, .object = kind});
}

const Type* TypeTable::Struct(const Record* record) {
  return Intern({.kind = Kind::kStruct, .record = record});
}

const Type* TypeTable::Enum(const Record* record) {
  return Intern({.kind = Kind::kEnum, .scalar = record->base->scalar, .record = record});
}

const Type* TypeTable::Spirv(uint32_t opcode, llvm::ArrayRef<SpirvOperand> operands, uint32_t size,
                             uint32_t alignment) {
  auto list = llvm::find(operand_lists_, operands.vec());
  if (list == operand_lists_.end()) list = operand_lists_.insert(list, operands.vec());
  return Intern({.kind = Kind::kSpirv,
                 .rows = size,
                 .columns = alignment,
                 .count = opcode,
                 .operands = *list});
}

const Type* TypeTable::Dependent(const Record* pattern) {
  return Intern({.kind = Kind::kDependent, .record = pattern});
}

const Type* TypeTable::HeapElement(bool is_sampler) {
  return Intern({.kind = Kind::kHeapElement, .count = is_sampler ? 1U : 0U});
}

const Type* TypeTable::WithModifiers(const Type* type, uint8_t modifiers) {
  if (modifiers == 0 || type->Is(Kind::kError)) return type;
  if (type->Is(Kind::kArray)) return Array(WithModifiers(type->element, modifiers), type->count);
  if (modifiers == kConst && type->as_const != nullptr) return type->as_const;
  Type modified = *type;
  constexpr uint8_t kOrientations = kRowMajor | kColumnMajor;
  if ((modifiers & kOrientations) != 0) modified.modifiers &= ~kOrientations;
  modified.modifiers |= modifiers;
  const Type* result = Intern(modified);
  if (modifiers == kConst) type->as_const = result;
  return result;
}

const Type* TypeTable::BuiltinStruct(llvm::StringRef name, llvm::ArrayRef<Field> fields) {
  const auto [entry, is_new] = builtin_records_.try_emplace(name.str());
  Record& record = entry->second;
  if (is_new) {
    record.name = name.str();
    record.fields = fields.vec();
    for (auto [index, field] : llvm::enumerate(record.fields)) field.index = index;
    record.is_builtin = true;
    Complete(record);
  }
  return Struct(&record);
}

std::vector<llvm::StringRef> TypeTable::ScalarNames() const {
  std::vector<llvm::StringRef> names;
  for (const Spelling& spelling : kSpellings) {
    if (enable_16bit_types_ || spelling.usual) names.emplace_back(spelling.name);
  }
  return names;
}

const Type* TypeTable::ParseNumericName(llvm::StringRef name) {
  const auto is_side = [](char digit) { return digit >= '1' && digit <= '4'; };
  for (const Spelling& spelling : kSpellings) {
    if (!name.consume_front(spelling.name)) continue;
    const std::optional<Scalar> scalar =
        enable_16bit_types_ ? spelling.with_16bit_types : spelling.usual;
    if (!scalar) return nullptr;
    if (name.empty()) return Get(*scalar);
    if (name.size() == 1 && is_side(name[0])) return Vector(*scalar, name[0] - '0');
    if (name.size() == 3 && is_side(name[0]) && name[1] == 'x' && is_side(name[2])) {
      return Matrix(*scalar, name[0] - '0', name[2] - '0');
    }
    return nullptr;
  }
  return nullptr;
}

uint64_t LeafCount(const Type* type) {
  if (type->IsNumeric()) return type->components();
  if (type->Is(Kind::kStruct)) return type->record->leaf_count;
  if (!type->Is(Kind::kArray)) return 1;
  return llvm::SaturatingMultiply<uint64_t>(type->count, LeafCount(type->element));
}

bool Contains(const Type* type, llvm::function_ref<bool(const Type*)> wanted) {
  if (!type->Is(Kind::kStruct) && !type->Is(Kind::kArray)) return wanted(type);
  llvm::SmallPtrSet<const Record*, 8> seen;
  return ContainsUnseen(type, wanted, seen);
}

void Complete(Record& record) {
  const auto add = [&](const Type* member) {
    record.leaf_count = llvm::SaturatingAdd(record.leaf_count, LeafCount(member));
    const Type* inner = member->Innermost();
    if (inner->Is(Kind::kStruct)) record.depth = std::max(record.depth, inner->record->depth + 1);
  };
  if (record.base != nullptr) add(record.base);
  for (const Field& field : record.fields) add(field.type);
  record.is_complete = true;
}

llvm::SmallVector<const Type*, 8> MemberTypes(const Record& record) {
  llvm::SmallVector<const Type*, 8> members;
  if (record.base != nullptr) members.push_back(record.base);
  for (const Field& field : record.fields) {
    if (field.index == members.size()) members.push_back(field.member_type());
  }
  return members;
}

}  // namespace weft::hlsl
