#include "passes/declare_capabilities/stages.h"

#include <utility>

namespace weft::passes {
namespace {

using spirv::OperandAt;
using spv::BuiltIn;
using spv::Op;
using enum Stage;

constexpr Stages kWithObject = {kIntersection, kAnyHit, kClosestHit};
constexpr Stages kWithRay = kWithObject | Stages{kMiss};
constexpr Stages kTracing = {kRayGeneration, kClosestHit, kMiss};

constexpr StageLimit kGroupBarrier = {"a barrier for the group", kGroupStages | Stages{kHull}};
constexpr StageLimit kDerivatives = {"derivatives", kDerivativeStages};
constexpr StageLimit kGroupShared = {"groupshared memory", kGroupStages};
constexpr StageLimit kSubpassInput = {"a subpass input", {kPixel}};

constexpr std::pair<Op, StageLimit> kInstructions[] = {
    {Op::OpKill, {"discard", {kPixel}}},
    {Op::OpTerminateInvocation, {"discard", {kPixel}}},
    {Op::OpDemoteToHelperInvocation, {"discard", {kPixel}}},
    {Op::OpTraceRayKHR, {"TraceRay", kTracing}},
    {Op::OpTraceNV, {"TraceRay", kTracing}},
    {Op::OpExecuteCallableKHR, {"CallShader", kTracing | Stages{kCallable}}},
    {Op::OpExecuteCallableNV, {"CallShader", kTracing | Stages{kCallable}}},
    {Op::OpReportIntersectionKHR, {"ReportHit", {kIntersection}}},
    {Op::OpIgnoreIntersectionKHR, {"IgnoreHit", {kAnyHit}}},
    {Op::OpIgnoreIntersectionNV, {"IgnoreHit", {kAnyHit}}},
    {Op::OpTerminateRayKHR, {"AcceptHitAndEndSearch", {kAnyHit}}},
    {Op::OpTerminateRayNV, {"AcceptHitAndEndSearch", {kAnyHit}}},
    {Op::OpReorderThreadWithHintEXT, {"MaybeReorderThread", {kRayGeneration}}},
    {Op::OpReorderThreadWithHitObjectEXT, {"MaybeReorderThread", {kRayGeneration}}},
    {Op::OpHitObjectTraceRayEXT, {"a hit object", kTracing}},
    {Op::OpHitObjectRecordMissEXT, {"a hit object", kTracing}},
    {Op::OpHitObjectRecordEmptyEXT, {"a hit object", kTracing}},
    {Op::OpSetMeshOutputsEXT, {"SetMeshOutputCounts", {kMesh}}},
};

constexpr std::pair<BuiltIn, StageLimit> kBuiltIns[] = {
    {BuiltIn::LaunchIdKHR, {"DispatchRaysIndex", kRayStages}},
    {BuiltIn::LaunchSizeKHR, {"DispatchRaysDimensions", kRayStages}},
    {BuiltIn::WorldRayOriginKHR, {"WorldRayOrigin", kWithRay}},
    {BuiltIn::WorldRayDirectionKHR, {"WorldRayDirection", kWithRay}},
    {BuiltIn::RayTminKHR, {"RayTMin", kWithRay}},
    {BuiltIn::RayTmaxKHR, {"RayTCurrent", kWithRay}},
    {BuiltIn::IncomingRayFlagsKHR, {"RayFlags", kWithRay}},
    {BuiltIn::ObjectRayOriginKHR, {"ObjectRayOrigin", kWithObject}},
    {BuiltIn::ObjectRayDirectionKHR, {"ObjectRayDirection", kWithObject}},
    {BuiltIn::ObjectToWorldKHR, {"ObjectToWorld", kWithObject}},
    {BuiltIn::WorldToObjectKHR, {"WorldToObject", kWithObject}},
    {BuiltIn::InstanceCustomIndexKHR, {"InstanceID", kWithObject}},
    {BuiltIn::InstanceId, {"InstanceIndex", kWithObject}},
    {BuiltIn::RayGeometryIndexKHR, {"GeometryIndex", kWithObject}},
    {BuiltIn::HitKindKHR, {"HitKind", {kAnyHit, kClosestHit}}},
    {BuiltIn::HitTriangleVertexPositionsKHR, {"TriangleObjectPositions", {kAnyHit, kClosestHit}}},
    {BuiltIn::RemainingRecursionLevelsAMDX, {"GetRemainingRecursionLevels", {kCompute}}},
    {BuiltIn::PrimitiveId,
     {"the primitive's index", kWithObject | Stages{kHull, kDomain, kGeometry, kPixel, kMesh}}},
};

template <typename Key, size_t kSize>
const StageLimit* Find(const std::pair<Key, StageLimit> (&table)[kSize], Key key) {
  for (const auto& row : table) {
    if (row.first == key) return &row.second;
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> StageLimit::Refuse(std::optional<Stage> stage) const {
  if (!stage || stages.Has(*stage)) return std::nullopt;
  return std::string(RowOf(*stage).noun) + " cannot use " + std::string(what);
}

const StageLimit* LimitOf(const spirv::Instruction& instruction,
                          const spirv::Definitions& definitions) {
  if (instruction.opcode != Op::OpControlBarrier && instruction.opcode != Op::OpMemoryBarrier) {
    return Find(kInstructions, instruction.opcode);
  }
  const bool is_for_group =
      definitions.Constant(OperandAt(instruction, 0)) == spirv::Word(spv::Scope::Workgroup);
  return is_for_group ? &kGroupBarrier : nullptr;
}

const StageLimit& DerivativeLimit() { return kDerivatives; }

llvm::DenseMap<uint64_t, const StageLimit*> LimitsOfVariables(const spirv::Module& module) {
  llvm::DenseMap<uint64_t, const StageLimit*> limits;
  for (const spirv::Instruction& it : module[spirv::Section::kGlobals]) {
    if (it.opcode == Op::OpVariable &&
        OperandAt<spv::StorageClass>(it, 0) == spv::StorageClass::Workgroup) {
      limits[it.result] = &kGroupShared;
    }
  }
  for (const spirv::Instruction& it : module[spirv::Section::kAnnotations]) {
    if (it.opcode != Op::OpDecorate) continue;
    const auto decoration = OperandAt<spv::Decoration>(it, 1);
    if (decoration == spv::Decoration::InputAttachmentIndex) {
      limits[OperandAt(it, 0)] = &kSubpassInput;
    } else if (decoration == spv::Decoration::BuiltIn) {
      limits[OperandAt(it, 0)] = Find(kBuiltIns, OperandAt<BuiltIn>(it, 2));
    }
  }
  return limits;
}

}  // namespace weft::passes
