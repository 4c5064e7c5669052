// A module's types with their layouts, and the names and decorations of its ids.

#ifndef PIPELINE_SPIRV_TYPES_H_
#define PIPELINE_SPIRV_TYPES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "llvm/Support/Error.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"

namespace weft::spirv {

// It points into the module.
class Annotations {
 public:
  static constexpr uint32_t kWhole = 0xFFFFFFFF;  // in place of a member

  explicit Annotations(const Module& module);

  std::string_view Name(Id id, uint32_t member = kWhole) const;
  // A decoration's first operand, or 0 if it has none.
  std::optional<uint32_t> Find(Id id, spv::Decoration decoration, uint32_t member = kWhole) const;
  std::string_view Text(Id id, spv::Decoration decoration) const;

 private:
  const Instruction* Get(Id id, uint32_t member, spv::Decoration decoration) const;

  // A name has Decoration::Max.
  std::map<std::tuple<Id, uint32_t, spv::Decoration>, const Instruction*> annotations_;
};

// The bytes between a matrix's columns, and between a vector's components. 0 means packed.
struct MatrixSteps {
  uint16_t column = 0;
  uint16_t component = 0;
};

struct Type;

struct Member {
  std::string name;
  const Type* type = nullptr;
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool row_major = false;
  uint64_t first_scalar = 0;

  MatrixSteps Steps() const;
};

struct ImageTraits {
  spv::Dim dim = spv::Dim::Dim2D;
  bool arrayed = false;
  bool multisampled = false;
  bool storage = false;
  spv::ImageFormat format = spv::ImageFormat::Unknown;
};

// Where the module gives no offsets and strides, a kernel has OpenCL C's. In a shader the parts are
// then packed, and a bool takes four bytes.
// A pointer or an opaque type counts as one scalar of 64 bits, which takes eight bytes unless the
// module's addresses have four.
// A node's records are a runtime array.
struct Type {
  bool Is(spv::Op op) const { return opcode == op; }
  bool IsArray() const { return Is(spv::Op::OpTypeArray) || Is(spv::Op::OpTypeRuntimeArray); }
  bool IsComposite() const { return stride != 0 || Is(spv::Op::OpTypeStruct); }
  const Type& WithoutArrays() const;

  spv::Op opcode = spv::Op::OpTypeVoid;
  Id id = 0;
  std::string name;
  uint32_t width = 0;  // in bits, of a scalar or of the scalars in a vector or matrix
  bool is_signed = false;
  const Type* element = nullptr;  // of a vector, matrix, array, pointer, image or sampled image
  uint32_t count = 0;             // of elements; 0 for a runtime array
  uint32_t stride = 0;
  std::vector<Member> members;
  ImageTraits image;
  uint64_t size = 0;     // in bytes, without a runtime array
  uint64_t scalars = 0;  // likewise
  uint32_t alignment = 1;
};

// A part of a value in memory.
struct Place {
  const Type* type = nullptr;
  uint64_t offset = 0;
  MatrixSteps steps = {};

  // An element or a member.
  Place Part(uint64_t index) const;
  // The scalars count in the order of declaration, and a runtime array has all that are left.
  Place Scalar(uint64_t index) const;
};

class Types {
 public:
  // Fails on a type of more than 4 GB, or nested more than 1,000 deep.
  static llvm::Expected<Types> Read(const Module& module, const Definitions& definitions,
                                    const Annotations& annotations);

  // Void, for what is not a type.
  const Type& operator[](Id id) const;

  // New types, which the module need not have.
  const Type& VectorOf(const Type& scalar, uint32_t count);
  const Type& RuntimeArrayOf(const Type& element);
  // A kernel's image with scalars of 32 bits: one in a texel of depth, and otherwise four.
  const Type& ImageOf(const Type& image, spv::Op scalar, bool is_signed, bool is_depth);

 private:
  Type& Add(Type type);

  std::vector<std::unique_ptr<Type>> types_;  // void first
  std::vector<uint32_t> indices_;             // by id
};

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_TYPES_H_
