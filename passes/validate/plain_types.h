// The types and constants that weft's own rules prove right: numbers, the arrays and structs of
// them, and pointers to those in the usual kinds of memory. Each is looked at once, where
// SPIRV-Tools goes through all that a struct holds for every struct and variable around it.

#ifndef PASSES_VALIDATE_PLAIN_TYPES_H_
#define PASSES_VALIDATE_PLAIN_TYPES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/validate/blocks.h"
#include "passes/validate/extents.h"
#include "passes/validate/marks.h"
#include "pipeline/spirv/validation.h"

namespace weft::validate {

// What a module's first instructions allow in the rest.
struct Dialect {
  static Dialect Of(const Module& module);

  bool is_shader = false;
  bool has_addresses = false;
  bool has_device_addresses = false;
  bool has_variable_pointers = false;
  // Without these, such numbers may only be loaded, stored and converted.
  bool has_int8 = false;
  bool has_int16 = false;
  bool has_float16 = false;
};

// Indices for what differs between the two kinds of buffer.
enum BufferKind : uint8_t { kStorage, kUniform };

struct PlainType {
  enum class Scalar : uint8_t { kNone, kBool, kFloat, kSigned, kUnsigned };

  bool Is(spv::Op wanted) const { return opcode == wanted; }
  bool IsInteger() const { return scalar >= Scalar::kSigned; }
  // The type of a composite's part, or 0 if there is no such part.
  Id Part(uint32_t index) const {
    return index >= count ? 0 : members != nullptr ? members[index] : element;
  }

  spv::Op opcode = spv::Op::OpNop;  // of a type that is not plain
  Id element = 0;                   // or a pointer's pointee
  uint32_t count = 0;               // of a composite's parts; 0 for a runtime array
  uint32_t leaves = 0;              // a bit for each of Leaves() that is inside
  const Id* members = nullptr;
  spv::StorageClass storage = {};  // of a pointer

  // Of a scalar, or of a vector's components.
  Scalar scalar = Scalar::kNone;
  uint8_t width = 0;
  uint8_t lanes = 0;

  uint16_t depth = 0;
  bool is_value = false;  // an instruction may give one: it has a size, and is no logical pointer
  bool is_bare = false;   // nothing in it has an offset or a stride
  bool has_matrix = false;
  uint16_t block = 0;  // Marks::kBlock or kBufferBlock, of a struct or an array of descriptors

  Extent extents[2];  // of a struct with offsets, by BufferKind
};

class PlainTypes {
 public:
  PlainTypes(const Module& module, const Definitions& definitions, const Marks& marks,
             const Dialect& dialect, spirv::BlockLayout layout);

  // Any id will do.
  const PlainType& operator[](Id type) const {
    return types_[type < indices_.size() ? indices_[type] : 0];
  }
  // The number in an OpConstant of 32 bits.
  std::optional<uint32_t> Number(Id constant) const;
  // Whether the validator need not see this global, unless something that it sees names it.
  bool HasProved(const Instruction& global) const { return proved_[global.result]; }

  // The scalars, the structs without members, and one pointer to device memory for all.
  llvm::ArrayRef<Id> Leaves() const { return leaves_; }

 private:
  using MaybeType = std::optional<PlainType>;

  MaybeType ReadType(const Instruction& type);
  MaybeType ReadScalar(const Instruction& type);
  MaybeType ReadVectorOrMatrix(const Instruction& type) const;
  MaybeType ReadArray(const Instruction& type) const;
  MaybeType ReadStruct(const Instruction& type);
  MaybeType ReadPointer(const Instruction& type);
  MaybeType ReadDevicePointer(const Instruction& type);
  MaybeType AddLeaf(const Instruction& declaration, PlainType type);
  bool ProvesConstant(const Instruction& constant) const;

  void LayOut(PlainType& type, llvm::ArrayRef<Marks::Member> members) const;
  Extent ExtentOf(Id id, const Marks::Member& member, BufferKind kind) const;
  const PlainType& WithoutArrays(const PlainType& type) const;

  const Definitions& definitions_;
  const Marks& marks_;
  const Dialect& dialect_;
  const BufferRules rules_[2];     // by BufferKind
  std::vector<PlainType> types_;   // the first is for what is not plain
  std::vector<uint32_t> indices_;  // by id
  std::vector<bool> proved_;
  llvm::SmallVector<Id, 8> leaves_;
  Id first_device_pointer_ = 0;
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_PLAIN_TYPES_H_
