// HLSL's types. They are interned, so two types are the same when their `plain` pointers are.

#ifndef PASSES_PARSE_HLSL_TYPES_TYPE_H_
#define PASSES_PARSE_HLSL_TYPES_TYPE_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "pipeline/ir/objects.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::hlsl {

struct Type;
struct Variable;

// In order of rank: arithmetic on two scalars of one class takes the later. A twin is a type of its
// own for overloads and templates, and otherwise the same as its `Usual` one.
enum class Scalar : uint8_t {
  kBool,
  kLiteralInt,  // 64 bits until it meets another type
  kMin16Int,    // without -enable-16bit-types; with it, see the twins
  kMin16Uint,
  kInt16,
  kUint16,
  kInt,
  kUint,
  kInt64,
  kUint64,
  kMin12Int,      // the twin of kMin16Int
  kMin12IntIn16,  // with -enable-16bit-types, the twins of kInt16 and kUint16
  kMin16IntIn16,
  kMin16UintIn16,
  kPackedInt8,  // the twins of kUint
  kPackedUint8,
  kLiteralFloat,
  kMin16Float,
  kFloat16,
  kHalf,  // `half` without -enable-16bit-types: 32 bits, but a type of its own
  kFloat,
  kDouble,
  kMin10Float,      // the twin of kMin16Float
  kMin10FloatIn16,  // with -enable-16bit-types, the twins of kFloat16
  kMin16FloatIn16,
};
inline constexpr unsigned kScalarCount = static_cast<unsigned>(Scalar::kMin16FloatIn16) + 1;

constexpr bool IsFloat(Scalar scalar) { return scalar >= Scalar::kLiteralFloat; }
constexpr bool IsInteger(Scalar scalar) { return scalar != Scalar::kBool && !IsFloat(scalar); }
constexpr bool IsLiteral(Scalar scalar) {
  return scalar == Scalar::kLiteralInt || scalar == Scalar::kLiteralFloat;
}
bool IsSigned(Scalar scalar);      // false for bool and the unsigned integers
bool IsRelaxed(Scalar scalar);     // a minimum-precision type
bool IsMinimum(Scalar scalar);     // the same, even where -enable-16bit-types gives it 16 bits
unsigned BitWidth(Scalar scalar);  // in the IR
// What a twin is the same as; any other as it is.
Scalar Usual(Scalar scalar);
// The scalar type in which arithmetic on `a` and `b` is done.
Scalar CommonScalar(Scalar a, Scalar b);
// `int` or `float` for a literal type; any other as it is.
Scalar Concrete(Scalar scalar);

// What travels with a type through typedefs and arrays, without making it another type.
enum Modifier : uint8_t {
  kConst = 1,
  kRowMajor = 2,
  kColumnMajor = 4,
  kSnorm = 8,
  kUnorm = 16,
  kCoherent = 32,
  kReference = 64,  // what `decltype` gives for an element of an array
};

struct Field {
  llvm::StringRef name;
  const Type* type = nullptr;
  unsigned index = 0;                     // of the IR struct's member that holds it
  uint8_t bit_offset = 0;                 // within that member
  uint8_t bit_width = 0;                  // 0 unless it is a bit-field
  const Variable* declaration = nullptr;  // null in a built-in struct
  const Type* word = nullptr;             // that holds it, if it is a bit-field
  bool has_sign = false;                  // whether its top bit is one, if it is a bit-field
  bool is_precise = false;

  const Type* member_type() const { return word != nullptr ? word : type; }
};

// A struct or an enum. The user's have more to them; see syntax/tree.h.
struct Record {
  std::string name;
  const Type* base = nullptr;  // member 0 of the IR struct; for an enum, its underlying type
  std::vector<Field> fields;
  uint64_t leaf_count = 0;  // as LeafCount gives it
  unsigned depth = 0;       // of the structs nested in it
  bool is_complete = false;
  bool is_builtin = false;
};

// An operand of vk::SpirvType: a type, the id of a constant of `type`, or a literal.
struct SpirvOperand {
  enum class Kind : uint8_t { kType, kConstant, kLiteral };

  Kind kind;
  const Type* type;
  int64_t value;

  auto operator<=>(const SpirvOperand&) const = default;
};

struct Type {
  enum class Kind : uint8_t {
    kError,  // of an expression whose error is already reported
    kVoid,
    kScalar,
    kVector,
    kMatrix,
    kArray,
    kStruct,
    kEnum,
    kObject,
    kSpirv,
    kString,
    kHeapElement,  // ResourceDescriptorHeap[i], until it meets a resource type
    kDependent,    // in a template's signature; its record is a Pattern
  };

  Kind kind = Kind::kError;
  Scalar scalar = Scalar::kBool;  // of a numeric type or an enum
  uint8_t modifiers = 0;
  uint32_t rows = 1;     // 1 for scalars and vectors
  uint32_t columns = 1;  // a vector's length
  uint32_t count = 0;    // an array's length (0 if unbounded), an object's number, an opcode
  const Type* element = nullptr;  // of an array or an object, with its modifiers
  const Record* record = nullptr;
  const ObjectKind* object = nullptr;
  llvm::ArrayRef<SpirvOperand> operands = {};
  const Type* plain = nullptr;             // this type without modifiers, at any depth
  mutable const Type* as_const = nullptr;  // for TypeTable, once it has been asked for that

  bool Is(Kind wanted) const { return kind == wanted; }
  bool IsNumeric() const { return kind >= Kind::kScalar && kind <= Kind::kMatrix; }
  bool IsObject(ObjectKind::Class wanted) const {
    return kind == Kind::kObject && object->object_class == wanted;
  }
  bool IsUnbounded() const { return kind == Kind::kArray && count == 0; }
  unsigned components() const { return rows * columns; }  // of a numeric type
  // Whether it is a matrix that is an array of rows in the IR, and not a vector.
  bool HasRows() const { return kind == Kind::kMatrix && rows > 1 && columns > 1; }
  // Of more than four components, as shader model 6.9 has them.
  bool IsLongVector() const { return kind == Kind::kVector && columns > layout::kMaxShortVector; }
  // Whether a global of this type takes a binding.
  bool IsResource() const { return kind == Kind::kObject && object->IsResource(); }
  const Type* Innermost() const;  // without the arrays around it
  std::string ToString() const;
};

// Makes and owns types.
class TypeTable {
 public:
  explicit TypeTable(bool enable_16bit_types);

  bool enable_16bit_types() const { return enable_16bit_types_; }

  const Type* Error() const { return error_; }
  const Type* Void() const { return void_; }
  const Type* String() const { return string_; }
  const Type* Get(Scalar scalar) const { return scalars_[static_cast<unsigned>(scalar)]; }
  const Type* Vector(Scalar scalar, unsigned length);
  // A scalar where the length is 1.
  const Type* ScalarOrVector(Scalar scalar, unsigned length);
  const Type* Matrix(Scalar scalar, unsigned rows, unsigned columns);
  // The shape of the numeric type `shape`, over another scalar.
  const Type* WithScalar(const Type* shape, Scalar scalar);
  const Type* Array(const Type* element, uint32_t count);
  const Type* Object(const ObjectKind* kind, const Type* element, uint32_t count = 0);
  const Type* Struct(const Record* record);
  const Type* Enum(const Record* record);
  // The size and alignment are kept as rows and columns, and are 0 if the type is opaque.
  const Type* Spirv(uint32_t opcode, llvm::ArrayRef<SpirvOperand> operands, uint32_t size = 0,
                    uint32_t alignment = 0);
  const Type* Dependent(const Record* pattern);
  const Type* HeapElement(bool is_sampler);
  // Adds modifiers; those of an array go to its element.
  const Type* WithModifiers(const Type* type, uint8_t modifiers);

  // The built-in struct called `name`, made from `fields` (names and types) on first use.
  const Type* BuiltinStruct(llvm::StringRef name, llvm::ArrayRef<Field> fields);

  // The type that a name such as "uint", "half3" or "min16float2x4" spells, or null.
  const Type* ParseNumericName(llvm::StringRef name);
  // Those of the scalars among them.
  std::vector<llvm::StringRef> ScalarNames() const;

 private:
  using Key = std::tuple<uint64_t, uint64_t, const void*, const void*>;

  const Type* Intern(const Type& type);

  bool enable_16bit_types_;
  llvm::DenseMap<Key, const Type*> types_;
  llvm::BumpPtrAllocator memory_;
  std::map<std::string, Record, std::less<>> builtin_records_;
  std::deque<std::vector<SpirvOperand>> operand_lists_;
  const Type* error_;
  const Type* void_;
  const Type* string_;
  const Type* scalars_[kScalarCount] = {};
  const Type* small_vectors_[kScalarCount][4] = {};
};

inline bool IsCoherent(const Type* type) { return (type->Innermost()->modifiers & kCoherent) != 0; }

// How many scalars and objects a value of the type holds; saturates.
uint64_t LeafCount(const Type* type);

// Whether the type is, or holds at any depth, one for which `wanted` is true.
bool Contains(const Type* type, llvm::function_ref<bool(const Type*)> wanted);
inline bool HoldsResources(const Type* type) {
  return Contains(type, [](const Type* part) { return part->IsResource(); });
}

// Marks a struct complete, once it has all its fields.
void Complete(Record& record);

// The types of the members of a struct's IR type: its base, then its fields, with one for each run
// of bit-fields.
llvm::SmallVector<const Type*, 8> MemberTypes(const Record& record);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_TYPES_TYPE_H_
