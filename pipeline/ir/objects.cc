#include "pipeline/ir/objects.h"

#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/name_index.h"

namespace weft {
namespace {

using enum ObjectKind::Class;
using enum ObjectKind::Flag;
using Shape = ObjectKind::Shape;

constexpr uint16_t kOrderedView = kWritable | kOrdered;

constexpr ObjectKind kRows[] = {
    {"Texture1D", kImage, 0, Shape::k1D},
    {"Texture1DArray", kImage, kLayered, Shape::k1D},
    {"Texture2D", kImage, 0, Shape::k2D},
    {"Texture2DArray", kImage, kLayered, Shape::k2D},
    {"Texture2DMS", kImage, kMultisampled, Shape::k2D},
    {"Texture2DMSArray", kImage, kMultisampled | kLayered, Shape::k2D},
    {"Texture3D", kImage, 0, Shape::k3D},
    {"TextureCube", kImage, 0, Shape::kCube},
    {"TextureCubeArray", kImage, kLayered, Shape::kCube},
    {"vk::SampledTexture1D", kImage, kCombined, Shape::k1D},
    {"vk::SampledTexture1DArray", kImage, kCombined | kLayered, Shape::k1D},
    {"vk::SampledTexture2D", kImage, kCombined, Shape::k2D},
    {"vk::SampledTexture2DArray", kImage, kCombined | kLayered, Shape::k2D},
    {"vk::SampledTexture2DMS", kImage, kCombined | kMultisampled, Shape::k2D},
    {"vk::SampledTexture2DMSArray", kImage, kCombined | kMultisampled | kLayered, Shape::k2D},
    {"vk::SampledTexture3D", kImage, kCombined, Shape::k3D},
    {"vk::SampledTextureCUBE", kImage, kCombined, Shape::kCube},
    {"vk::SampledTextureCUBEArray", kImage, kCombined | kLayered, Shape::kCube},
    {"Buffer", kImage, 0, Shape::kBuffer},
    {"RWBuffer", kImage, kWritable, Shape::kBuffer},
    {"RWTexture1D", kImage, kWritable, Shape::k1D},
    {"RWTexture1DArray", kImage, kWritable | kLayered, Shape::k1D},
    {"RWTexture2D", kImage, kWritable, Shape::k2D},
    {"RWTexture2DArray", kImage, kWritable | kLayered, Shape::k2D},
    {"RWTexture2DMS", kImage, kWritable | kMultisampled, Shape::k2D},
    {"RWTexture2DMSArray", kImage, kWritable | kMultisampled | kLayered, Shape::k2D},
    {"RWTexture3D", kImage, kWritable, Shape::k3D},
    {"RasterizerOrderedBuffer", kImage, kOrderedView, Shape::kBuffer},
    {"RasterizerOrderedTexture1D", kImage, kOrderedView, Shape::k1D},
    {"RasterizerOrderedTexture1DArray", kImage, kOrderedView | kLayered, Shape::k1D},
    {"RasterizerOrderedTexture2D", kImage, kOrderedView, Shape::k2D},
    {"RasterizerOrderedTexture2DArray", kImage, kOrderedView | kLayered, Shape::k2D},
    {"RasterizerOrderedTexture3D", kImage, kOrderedView, Shape::k3D},
    {"vk::SubpassInput", kImage, 0, Shape::kSubpass},
    {"vk::SubpassInputMS", kImage, kMultisampled, Shape::kSubpass},
    {"StructuredBuffer", kStructuredBuffer},
    {"RWStructuredBuffer", kStructuredBuffer, kWritable},
    {"RasterizerOrderedStructuredBuffer", kStructuredBuffer, kOrderedView},
    {"AppendStructuredBuffer", kStructuredBuffer, kWritable | kAppends},
    {"ConsumeStructuredBuffer", kStructuredBuffer, kWritable | kConsumes},
    {"ACSBuffer.counter", kCounter, kWritable | kUnnamed},
    {"ByteAddressBuffer", kByteBuffer},
    {"RWByteAddressBuffer", kByteBuffer, kWritable},
    {"RasterizerOrderedByteAddressBuffer", kByteBuffer, kOrderedView},
    {"ConstantBuffer", kConstantBuffer},
    {"TextureBuffer", kConstantBuffer, kTextureBuffer},
    {"cbuffer", kConstantBuffer, kUnnamed},
    {"tbuffer", kConstantBuffer, kUnnamed | kTextureBuffer},
    {"SamplerState", kSampler},
    {"SamplerComparisonState", kSampler, kCompares},
    {"RaytracingAccelerationStructure", kAccelerationStructure},
    {"RayQuery", kRayQuery},
    {.name = "PointStream", .object_class = kStream, .vertices = 1},
    {.name = "LineStream", .object_class = kStream, .vertices = 2},
    {.name = "TriangleStream", .object_class = kStream, .vertices = 3},
    {"DispatchNodeInputRecord", kNodeInput, kOfDispatch},
    {"RWDispatchNodeInputRecord", kNodeInput, kOfDispatch | kWritable},
    {"GroupNodeInputRecords", kNodeInput, kOfGroup},
    {"RWGroupNodeInputRecords", kNodeInput, kOfGroup | kWritable},
    {"EmptyNodeInput", kNodeInput, kOfGroup | kEmpty},
    {"ThreadNodeInputRecord", kNodeInput},
    {"RWThreadNodeInputRecord", kNodeInput, kWritable},
    {"NodeOutput", kNodeOutput},
    {"NodeOutputArray", kNodeOutput, kLayered},
    {"EmptyNodeOutput", kNodeOutput, kEmpty},
    {"EmptyNodeOutputArray", kNodeOutput, kEmpty | kLayered},
    {"GroupNodeOutputRecords", kNodeRecords, kOfGroup | kWritable},
    {"ThreadNodeOutputRecords", kNodeRecords, kWritable},
    {"dx::HitObject", kHitObject},
    {"InputPatch", kPatch},
    {"OutputPatch", kPatch, kWritable},
    {"vk::BufferPointer", kPointer},
};

}  // namespace

ObjectKind::Element ObjectKind::element() const {
  if (Is(kImage)) return Element::kTexel;
  const bool is_plain = Is(kByteBuffer) || Is(kAccelerationStructure) || Is(kSampler) ||
                        Is(kRayQuery) || Is(kHitObject) || Has(kEmpty);
  return is_plain ? Element::kNone : Element::kAny;
}

bool ObjectKind::takes_count() const {
  return (Has(kMultisampled) && shape != Shape::kSubpass) || object_class >= kPatch;
}

unsigned ObjectKind::dimensions() const {
  // By Shape. A cube is addressed by a direction.
  constexpr uint8_t kDimensions[] = {0, 1, 2, 3, 3, 1, 2};
  return kDimensions[static_cast<size_t>(shape)];
}

char ObjectKind::register_class() const {
  if (Is(kSampler)) return 's';
  if (Is(kConstantBuffer) && !Has(kTextureBuffer)) return 'b';
  return Has(kWritable) ? 'u' : 't';
}

llvm::ArrayRef<ObjectKind> ObjectTable() { return kRows; }

const ObjectKind* ObjectNamed(llvm::StringRef name) { return NameIndex<kRows>::Find(name); }

const ObjectKind& ObjectWith(ObjectKind::Class object_class, uint16_t flags, Shape shape) {
  const auto* row = llvm::find_if(kRows, [&](const ObjectKind& r) {
    return r.Is(object_class) && r.flags == flags && r.shape == shape;
  });
  assert(row != std::end(kRows));
  return *row;
}

}  // namespace weft
