// The built-in object types, structs, aliases and constants.

#include "passes/parse_hlsl/builtins/objects.h"

#include <functional>
#include <iterator>
#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "pipeline/ir/operands.h"

namespace weft::hlsl {
namespace {

using Class = ObjectKind::Class;
using Element = ObjectKind::Element;

struct Object : ObjectKind {
  ObjectTraits traits;
};

constexpr Object Image(llvm::StringLiteral name, uint8_t dimensions, uint32_t traits) {
  const bool takes_samples = (traits & (kMultisampled | kStorageMultisampled)) != 0;
  return {{name, Class::kResource, Element::kTexel, takes_samples}, {traits, dimensions}};
}

constexpr Object Plain(llvm::StringLiteral name, Class object_class, uint32_t traits = 0) {
  return {{name, object_class, Element::kNone, object_class == Class::kRayQuery}, {traits}};
}

constexpr Object Generic(llvm::StringLiteral name, Class object_class, uint32_t traits = 0) {
  const bool takes_count = object_class == Class::kPatch || object_class == Class::kPointer;
  return {{name, object_class, Element::kAny, takes_count}, {traits}};
}

constexpr uint32_t k1D = kMipmapped | kFetches | kCompares;
constexpr uint32_t k2D = k1D | kGathers | kGathersFourOffsets;
constexpr uint32_t k3D = kMipmapped | kFetches;
constexpr uint32_t kCubeMap = kMipmapped | kCompares | kGathers | kCube;

constexpr Object kObjects[] = {
    Image("Texture1D", 1, k1D),
    Image("Texture1DArray", 1, k1D | kLayered),
    Image("Texture2D", 2, k2D),
    Image("Texture2DArray", 2, k2D | kLayered),
    Image("Texture2DMS", 2, kMultisampled),
    Image("Texture2DMSArray", 2, kMultisampled | kLayered),
    Image("Texture3D", 3, k3D),
    Image("TextureCube", 3, kCubeMap),
    Image("TextureCubeArray", 3, kCubeMap | kLayered),
    Image("vk::SampledTexture1D", 1, kCombined | k1D),
    Image("vk::SampledTexture1DArray", 1, kCombined | k1D | kLayered),
    Image("vk::SampledTexture2D", 2, kCombined | k2D),
    Image("vk::SampledTexture2DArray", 2, kCombined | k2D | kLayered),
    Image("vk::SampledTexture2DMS", 2, kCombined | kMultisampled),
    Image("vk::SampledTexture2DMSArray", 2, kCombined | kMultisampled | kLayered),
    Image("vk::SampledTexture3D", 3, kCombined | k3D),
    Image("vk::SampledTextureCUBE", 3, kCombined | kCubeMap),
    Image("vk::SampledTextureCUBEArray", 3, kCombined | kCubeMap | kLayered),
    Image("Buffer", 1, kTexelBuffer),
    Image("RWBuffer", 1, kStorageImage),
    Image("RWTexture1D", 1, kStorageImage),
    Image("RWTexture1DArray", 1, kStorageImage | kLayered),
    Image("RWTexture2D", 2, kStorageImage),
    Image("RWTexture2DArray", 2, kStorageImage | kLayered),
    Image("RWTexture2DMS", 2, kStorageMultisampled),
    Image("RWTexture2DMSArray", 2, kStorageMultisampled | kLayered),
    Image("RWTexture3D", 3, kStorageImage),
    Image("RasterizerOrderedBuffer", 1, kOrdered | kStorageImage),
    Image("RasterizerOrderedTexture1D", 1, kOrdered | kStorageImage),
    Image("RasterizerOrderedTexture1DArray", 1, kOrdered | kStorageImage | kLayered),
    Image("RasterizerOrderedTexture2D", 2, kOrdered | kStorageImage),
    Image("RasterizerOrderedTexture2DArray", 2, kOrdered | kStorageImage | kLayered),
    Image("RasterizerOrderedTexture3D", 3, kOrdered | kStorageImage),
    Image("vk::SubpassInput", 2, kSubpass),
    Image("vk::SubpassInputMS", 2, kSubpassMultisampled),
    Generic("StructuredBuffer", Class::kResource, kReadsElements),
    Generic("RWStructuredBuffer", Class::kResource, kWritesElements),
    Generic("RasterizerOrderedStructuredBuffer", Class::kResource, kOrdered | kWritesElements),
    Generic("AppendStructuredBuffer", Class::kResource, kAppends),
    Generic("ConsumeStructuredBuffer", Class::kResource, kConsumes),
    Plain("ByteAddressBuffer", Class::kResource, kReadsBytes),
    Plain("RWByteAddressBuffer", Class::kResource, kReadsBytes | kWritesBytes),
    Plain("RasterizerOrderedByteAddressBuffer", Class::kResource,
          kOrdered | kReadsBytes | kWritesBytes),
    Generic("ConstantBuffer", Class::kConstantBuffer),
    Generic("TextureBuffer", Class::kConstantBuffer),
    Plain("SamplerState", Class::kSampler),
    Plain("SamplerComparisonState", Class::kSampler),
    Plain("RaytracingAccelerationStructure", Class::kResource),
    Plain("RayQuery", Class::kRayQuery, kRayQuery),
    Generic("PointStream", Class::kStream, kStream),
    Generic("LineStream", Class::kStream, kStream),
    Generic("TriangleStream", Class::kStream, kStream),
    Generic("InputPatch", Class::kPatch),
    Generic("OutputPatch", Class::kPatch),
    Generic("vk::BufferPointer", Class::kPointer, kBufferPointer),
};

struct Alias {
  std::string_view name;
  std::string_view object;
};

constexpr Alias kObjectAliases[] = {
    {"sampler", "SamplerState"},
    {"SubpassInput", "vk::SubpassInput"},
    {"SubpassInputMS", "vk::SubpassInputMS"},
};

constexpr std::string_view kUintAliases[] = {
    "RAY_FLAG",         "RAYQUERY_FLAG",         "COMMITTED_STATUS", "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG", "int8_t4_packed",   "uint8_t4_packed",
};

struct NamedConstant {
  std::string_view name;
  uint32_t value;
};

constexpr NamedConstant kConstants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", 0x400},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 254},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 255},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"UAV_MEMORY", kUavMemory},
    {"GROUP_SHARED_MEMORY", kGroupSharedMemory},
    {"NODE_INPUT_MEMORY", 0x4},
    {"NODE_OUTPUT_MEMORY", 0x8},
    {"ALL_MEMORY", 0xf},
    {"GROUP_SYNC", kGroupSync},
    {"GROUP_SCOPE", kGroupScope},
    {"DEVICE_SCOPE", kDeviceScope},
    {"vk::CrossDeviceScope", 0},
    {"vk::DeviceScope", 1},
    {"vk::WorkgroupScope", 2},
    {"vk::SubgroupScope", 3},
    {"vk::InvocationScope", 4},
    {"vk::QueueFamilyScope", 5},
};

constexpr std::string_view kWorkGraphNames[] = {
    "DispatchNodeInputRecord", "RWDispatchNodeInputRecord",
    "GroupNodeInputRecords",   "RWGroupNodeInputRecords",
    "ThreadNodeInputRecord",   "RWThreadNodeInputRecord",
    "EmptyNodeInput",          "NodeOutput",
    "NodeOutputArray",         "EmptyNodeOutput",
    "EmptyNodeOutputArray",    "GroupNodeOutputRecords",
    "ThreadNodeOutputRecords", "GetRemainingRecursionLevels",
};

}  // namespace

ObjectTraits TraitsOf(const Type* object) {
  if (object == nullptr || !object->Is(Type::Kind::kObject)) return {};
  // The front end has kinds of its own, for `cbuffer` and the like.
  const std::less<const ObjectKind*> less;
  if (less(object->object, kObjects) || less(std::end(kObjects) - 1, object->object)) return {};
  return static_cast<const Object*>(object->object)->traits;
}

Scalar ElementScalar(const Type* object) {
  const Type* element = object->element->Innermost();
  while (element->Is(Type::Kind::kStruct) && !element->record->fields.empty()) {
    element = element->record->fields.front().type->Innermost();
  }
  return element->scalar;
}

const ObjectKind* FindObjectKind(llvm::StringRef name) {
  for (const Alias& alias : kObjectAliases) {
    if (alias.name == std::string_view(name)) name = alias.object;
  }
  for (const Object& object : kObjects) {
    if (object.name == name) return &object;
  }
  return nullptr;
}

const Type* FindBuiltinType(TypeTable& types, llvm::StringRef name) {
  if (llvm::is_contained(kUintAliases, std::string_view(name))) return types.Get(Scalar::kUint);
  if (name == "RayDesc") {
    const Type* distance = types.Get(Scalar::kFloat);
    const Type* vector = types.Vector(Scalar::kFloat, 3);
    return types.BuiltinStruct(name, {{"Origin", vector, 0},
                                      {"TMin", distance, 1},
                                      {"Direction", vector, 2},
                                      {"TMax", distance, 3}});
  }
  if (name == "BuiltInTriangleIntersectionAttributes") {
    return types.BuiltinStruct(name, Field{"barycentrics", types.Vector(Scalar::kFloat, 2)});
  }
  return nullptr;
}

std::optional<uint32_t> FindBuiltinConstant(llvm::StringRef name) {
  for (const NamedConstant& constant : kConstants) {
    if (constant.name == std::string_view(name)) return constant.value;
  }
  return std::nullopt;
}

llvm::StringRef UnsupportedFeature(llvm::StringRef name) {
  if (llvm::is_contained(kWorkGraphNames, std::string_view(name))) return "work graphs";
  if (name.starts_with("FeedbackTexture2D")) return "sampler feedback";
  return {};
}

}  // namespace weft::hlsl
