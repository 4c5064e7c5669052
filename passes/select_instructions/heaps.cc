#include "passes/select_instructions/heaps.h"

#include "passes/select_instructions/annotations.h"

namespace weft::selection {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

// As in Direct3D, one index counts through the resources of all kinds, so each takes the room of
// the largest.
Id StrideOf(Selector& s, BuiltIn heap) {
  llvm::LLVMContext& context = s.builder.context();
  const Type* word = s.types.Int(32);
  const auto size_of = [&](const Type* descriptor) {
    return s.builder.InternGlobal(Op::OpConstantSizeOfEXT, word, {descriptor->id});
  };
  const auto opaque = [&](Op opcode, llvm::ArrayRef<AttributeArgument> operands) {
    return s.types.Declared(DeclaredType::Spirv(context, Word(opcode), operands));
  };
  if (heap == BuiltIn::SamplerHeapEXT) return size_of(opaque(Op::OpTypeSampler, {}));
  const DeclaredType texel = DeclaredType::Scalar(context, DeclaredType::Kind::kFloat);
  const Id image = size_of(
      opaque(Op::OpTypeImage, {texel, spv::Dim::Dim2D, 2, 0, 0, 1, spv::ImageFormat::Unknown}));
  const Id buffer = size_of(s.types.BufferDescriptor(StorageClass::StorageBuffer));
  const Id is_larger = s.builder.InternGlobal(Op::OpSpecConstantOp, s.types.Bool(),
                                              {Word(Op::OpUGreaterThan), image, buffer});
  return s.builder.InternGlobal(Op::OpSpecConstantOp, word,
                                {Word(Op::OpSelect), is_larger, image, buffer});
}

}  // namespace

bool IsViewOfHeap(const llvm::GlobalVariable& resources) {
  const std::optional<Declaration> declaration = Declaration::Of(resources);
  if (!declaration || !declaration->type().Is(DeclaredType::Kind::kArray)) return false;
  const std::optional<uint32_t> built_in =
      FindDecoration(declaration->attributes(), Decoration::BuiltIn);
  return built_in == Word(BuiltIn::ResourceHeapEXT) || built_in == Word(BuiltIn::SamplerHeapEXT);
}

// An index into a heap may always differ among lanes, so nothing here is NonUniform.
Id SelectFromHeap(Selector& s, DirectHandle handle) {
  const Declaration view = *Declaration::Of(*handle.resource);
  const auto heap = static_cast<BuiltIn>(*FindDecoration(view.attributes(), Decoration::BuiltIn));
  const Type* element = s.types.Declared(view.type().element());
  const StorageClass storage = s.globals.StorageOf(*handle.resource);
  const bool is_buffer = storage != StorageClass::UniformConstant;
  const Type* descriptor = is_buffer ? s.types.BufferDescriptor(storage) : element;
  const Type* array = s.types.DescriptorArray(descriptor, StrideOf(s, heap));
  Id pointer = s.Pure(Op::OpUntypedAccessChainKHR,
                      s.types.UntypedPointer(StorageClass::UniformConstant, descriptor),
                      {array->id, s.globals.Heap(heap), s.Get(handle.index)});
  if (is_buffer)
    pointer = s.Pure(Op::OpBufferPointerEXT, s.types.Pointer(storage, element), pointer);
  if (FindDecoration(view.attributes(), Decoration::Coherent)) {
    s.builder.Decorate(s.Use(pointer), Decoration::Coherent);
  }
  // Each such pointer is a memory object of its own, and two may well be to one buffer.
  if (storage == StorageClass::StorageBuffer)
    s.builder.Decorate(s.Use(pointer), Decoration::Aliased);
  return pointer;
}

}  // namespace weft::selection
