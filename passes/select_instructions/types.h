// SPIR-V's types, each made once. They come from two places. A *plain* type follows from an LLVM
// type alone: unsigned, without names or layout, for values and for memory that only the shader
// sees. A *declared* type follows from a declaration, and is what the application sees.

#ifndef PASSES_SELECT_INSTRUCTIONS_TYPES_H_
#define PASSES_SELECT_INSTRUCTIONS_TYPES_H_

#include <cstdint>
#include <deque>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DerivedTypes.h"
#include "passes/select_instructions/annotations.h"
#include "passes/select_instructions/module_builder.h"
#include "pipeline/ir/declaration.h"

namespace weft::selection {

struct Type {
  bool Is(Op wanted) const { return opcode == wanted; }
  bool IsAggregate() const {
    return Is(Op::OpTypeStruct) || Is(Op::OpTypeArray) || Is(Op::OpTypeMatrix) ||
           Is(Op::OpTypeRuntimeArray);
  }
  bool IsComposite() const { return IsAggregate() || Is(Op::OpTypeVector); }
  bool IsArray() const { return Is(Op::OpTypeArray) || Is(Op::OpTypeRuntimeArray); }
  // A member, element, column or component. A type without that part gives itself.
  const Type* Part(uint64_t index) const {
    if (Is(Op::OpTypeStruct)) return index < members.size() ? members[index] : this;
    return IsComposite() ? element : this;
  }
  // A vector's component, or the type itself.
  const Type* Scalar() const { return Is(Op::OpTypeVector) ? element : this; }
  unsigned Lanes() const { return Is(Op::OpTypeVector) ? count : 1; }

  Op opcode = Op::OpNop;
  Id id = 0;
  uint32_t width = 0;  // of an integer or float
  bool is_signed = false;
  uint32_t count = 0;  // of a composite's parts; 0 for a runtime array
  // The part of a vector, matrix or array; a pointee; an image's texel; a sampled image's image.
  const Type* element = nullptr;
  llvm::SmallVector<const Type*, 0> members;
  spv::StorageClass storage = spv::StorageClass::Function;  // of a pointer
  bool wrapper = false;                                     // a block around a buffer's contents
  bool untyped = false;                    // of a pointer: only weft knows its pointee
  uint32_t stride = 0;                     // of a laid-out array
  llvm::SmallVector<uint32_t, 0> offsets;  // of a laid-out struct
};

class Types {
 public:
  explicit Types(ModuleBuilder& builder) : builder_(builder) {}

  const Type* Void() { return Make(Op::OpTypeVoid, {}); }
  const Type* Bool() { return Make(Op::OpTypeBool, {}); }
  const Type* Int(uint32_t width, bool is_signed = false);
  // `count` components, or the scalar itself for one.
  const Type* Vector(const Type* scalar, uint32_t count);
  const Type* Struct(llvm::ArrayRef<const Type*> members);
  const Type* Pointer(spv::StorageClass storage, const Type* pointee);
  // OpTypeUntypedPointerKHR, which is to the rest of selection a pointer to `pointee`.
  const Type* UntypedPointer(spv::StorageClass storage, const Type* pointee);
  const Type* BufferDescriptor(spv::StorageClass storage) {
    return Make(Op::OpTypeBufferEXT, {Word(storage)});
  }
  // An unbounded array whose stride is the constant `stride`.
  const Type* DescriptorArray(const Type* descriptor, Id stride);
  // Three vectors of three floats, which as a plain type would be a matrix.
  const Type* TriangleCorners();
  const Type* SampledImage(const Type* image) { return Make(Op::OpTypeSampledImage, {image->id}); }
  const Type* Function(const Type* result, llvm::ArrayRef<const Type*> parameters);
  // An integer, or a vector or array of integers, with that signedness. Other types stay.
  const Type* WithSign(const Type* type, bool is_signed);

  const Type* Plain(llvm::Type* type);
  const Type* Declared(DeclaredType type);

  // The storage class that an address space stands for, where 0 is `unnumbered`.
  spv::StorageClass Storage(unsigned address_space, spv::StorageClass unnumbered);

  // Whether memory of type `stored` can be read as `accessed` part by part. See docs/ir.md.
  bool Matches(const Type* stored, llvm::Type* accessed);
  // The LLVM type that gives memory of this type its byte offsets, or null if there is none.
  llvm::Type* Shape(const Type* type);

  // An integer or float constant, from its bits.
  Id Number(const Type* type, uint64_t bits);
  Id Uint(uint32_t value);
  // The name of a node.
  Id Text(llvm::StringRef text);

 private:
  const Type* Make(Op opcode, llvm::ArrayRef<uint32_t> operands, Annotations annotations = {},
                   bool wrapper = false);
  void Decode(Type& type, llvm::ArrayRef<uint32_t> operands, const Annotations& annotations);
  const Type* Array(const Type* element, uint64_t count, Annotations annotations = {});
  const Type* Unsupported(const llvm::Twine& message);
  const Type* MakePlain(llvm::Type* type);
  const Type* PlainArray(llvm::ArrayType* type);
  const Type* PlainStruct(llvm::StructType* type);
  const Type* PlainExtension(llvm::TargetExtType* type);
  const Type* KernelExtension(llvm::TargetExtType* type);
  const Type* MakeDeclared(DeclaredType type);
  const Type* DeclaredStruct(DeclaredType type, Annotations annotations);
  const Type* NodePayloads(DeclaredType type);
  const Type* DeclaredInstruction(DeclaredType type, Annotations annotations);
  template <typename Key, typename Maker>
  const Type* Cached(Key* key, Maker make);

  ModuleBuilder& builder_;
  std::deque<Type> storage_;
  llvm::StringMap<const Type*> by_words_;
  llvm::DenseMap<const void*, const Type*> by_source_;  // an LLVM type or a declared type's node
  llvm::DenseMap<std::pair<const Type*, llvm::Type*>, bool> matches_;
  llvm::DenseMap<const Type*, llvm::Type*> shapes_;
  llvm::DenseMap<std::pair<const Type*, const Type*>, const Type*> untyped_;  // with the pointee
  unsigned depth_ = 0;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_TYPES_H_
