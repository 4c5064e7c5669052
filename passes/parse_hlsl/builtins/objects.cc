// The built-in object types, structs, aliases and constants.

#include "passes/parse_hlsl/builtins/objects.h"

#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "pipeline/ir/operands.h"

namespace weft::hlsl {
namespace {

using Class = ObjectKind::Class;
using Shape = ObjectKind::Shape;

uint64_t MethodsOfImage(const ObjectKind& image) {
  const bool is_multisampled = image.Has(ObjectKind::kMultisampled);
  if (image.shape == Shape::kSubpass) return is_multisampled ? kSubpassMultisampled : kSubpass;
  if (image.Has(ObjectKind::kWritable))
    return is_multisampled ? kStorageMultisampled : kStorageImage;
  if (is_multisampled) return kMultisampled;
  switch (image.shape) {
    case Shape::k1D:
      return kMipmapped | kFetches | kCompares;
    case Shape::k2D:
      return kMipmapped | kFetches | kCompares | kGathers | kGathersFourOffsets;
    case Shape::k3D:
      return kMipmapped | kFetches;
    case Shape::kCube:
      return kMipmapped | kCompares | kGathers | kCube;
    default:
      return kTexelBuffer;
  }
}

uint64_t MethodsOfNodeInput(const ObjectKind& input) {
  if (input.Has(ObjectKind::kEmpty)) return kCountsRecords;
  if (input.Has(ObjectKind::kOfGroup)) return kManyRecords | kCountsRecords;
  const bool is_shared = input.Has(ObjectKind::kOfDispatch) && input.Has(ObjectKind::kWritable);
  return is_shared ? kOneRecord | kSharesRecord : kOneRecord;
}

uint64_t MethodsOf(const ObjectKind& kind) {
  const bool is_writable = kind.Has(ObjectKind::kWritable);
  switch (kind.object_class) {
    case Class::kImage:
      return MethodsOfImage(kind);
    case Class::kStructuredBuffer:
      if (kind.Has(ObjectKind::kAppends)) return kAppends;
      if (kind.Has(ObjectKind::kConsumes)) return kConsumes;
      return is_writable ? kWritesElements : kReadsElements;
    case Class::kByteBuffer:
      return is_writable ? kReadsBytes | kWritesBytes : kReadsBytes;
    case Class::kStream:
      return kStream;
    case Class::kNodeInput:
      return MethodsOfNodeInput(kind);
    case Class::kNodeOutput:
      if (kind.Has(ObjectKind::kLayered)) return kNodeArray;
      return kind.Has(ObjectKind::kEmpty) ? kEmptyNodeOutput : kNodeOutput;
    case Class::kNodeRecords:
      return kManyRecords | kCompletesRecords;
    case Class::kHitObject:
      return kHitObject;
    case Class::kRayQuery:
      return kRayQuery;
    case Class::kPointer:
      return kBufferPointer;
    default:
      return 0;
  }
}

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
    {"NODE_INPUT_MEMORY", kNodeInputMemory},
    {"NODE_OUTPUT_MEMORY", kNodeOutputMemory},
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

}  // namespace

ObjectTraits TraitsOf(const Type* object) {
  if (object == nullptr || !object->Is(Type::Kind::kObject)) return {};
  const ObjectKind& kind = *object->object;
  uint64_t traits = MethodsOf(kind);
  if (kind.Has(ObjectKind::kLayered)) traits |= kLayered;
  if (kind.Has(ObjectKind::kCombined)) traits |= kCombined;
  if (kind.Has(ObjectKind::kOrdered)) traits |= kOrdered;
  return {traits, static_cast<uint8_t>(kind.dimensions())};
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
  const ObjectKind* kind = ObjectNamed(name);
  return kind != nullptr && !kind->Has(ObjectKind::kUnnamed) ? kind : nullptr;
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
  if (name == "BuiltInTrianglePositions") {
    const Type* corner = types.Vector(Scalar::kFloat, 3);
    return types.BuiltinStruct(name, {{"p0", corner, 0}, {"p1", corner, 1}, {"p2", corner, 2}});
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

std::vector<llvm::StringRef> BuiltinTypeNames() {
  std::vector<llvm::StringRef> names = {"RayDesc", "BuiltInTrianglePositions",
                                        "BuiltInTriangleIntersectionAttributes"};
  llvm::append_range(names, kUintAliases);
  for (const Alias& alias : kObjectAliases) names.emplace_back(alias.name);
  for (const ObjectKind& kind : ObjectTable()) {
    if (!kind.Has(ObjectKind::kUnnamed)) names.push_back(kind.name);
  }
  return names;
}

std::vector<llvm::StringRef> BuiltinConstantNames() {
  std::vector<llvm::StringRef> names;
  for (const NamedConstant& constant : kConstants) names.emplace_back(constant.name);
  return names;
}

llvm::StringRef UnsupportedFeature(llvm::StringRef name) {
  if (name == "FeedbackTexture2D" || name == "FeedbackTexture2DArray") return "sampler feedback";
  return {};
}

}  // namespace weft::hlsl
