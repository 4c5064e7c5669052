#include "passes/declare_capabilities/stages.h"

#include <utility>

namespace weft::passes {
namespace {

using spirv::OperandAt;
using spv::BuiltIn;
using spv::Op;
using Model = spv::ExecutionModel;

enum Stage : uint16_t {
  kVertex = 1 << 0,
  kHull = 1 << 1,
  kDomain = 1 << 2,
  kGeometry = 1 << 3,
  kPixel = 1 << 4,
  kCompute = 1 << 5,
  kAmplification = 1 << 6,
  kMesh = 1 << 7,
  kRayGeneration = 1 << 8,
  kIntersection = 1 << 9,
  kAnyHit = 1 << 10,
  kClosestHit = 1 << 11,
  kMiss = 1 << 12,
  kCallable = 1 << 13,
};

constexpr uint32_t kWithGroups = kCompute | kAmplification | kMesh;
constexpr uint32_t kWithObject = kIntersection | kAnyHit | kClosestHit;
constexpr uint32_t kWithRay = kWithObject | kMiss;
constexpr uint32_t kTracing = kRayGeneration | kClosestHit | kMiss;
constexpr uint32_t kRayTracing = kRayGeneration | kWithRay | kCallable;

struct StageRow {
  Model model;
  Stage stage;
  std::string_view name;
};

constexpr StageRow kStages[] = {
    {Model::Vertex, kVertex, "a vertex"},
    {Model::TessellationControl, kHull, "a hull"},
    {Model::TessellationEvaluation, kDomain, "a domain"},
    {Model::Geometry, kGeometry, "a geometry"},
    {Model::Fragment, kPixel, "a pixel"},
    {Model::GLCompute, kCompute, "a compute"},
    {Model::TaskEXT, kAmplification, "an amplification"},
    {Model::TaskNV, kAmplification, "an amplification"},
    {Model::MeshEXT, kMesh, "a mesh"},
    {Model::MeshNV, kMesh, "a mesh"},
    {Model::RayGenerationKHR, kRayGeneration, "a ray generation"},
    {Model::IntersectionKHR, kIntersection, "an intersection"},
    {Model::AnyHitKHR, kAnyHit, "an any-hit"},
    {Model::ClosestHitKHR, kClosestHit, "a closest-hit"},
    {Model::MissKHR, kMiss, "a miss"},
    {Model::CallableKHR, kCallable, "a callable"},
};

constexpr StageLimit kGroupBarrier = {"a barrier for the group", kWithGroups | kHull};
constexpr StageLimit kDerivatives = {"derivatives", kWithGroups | kPixel};
constexpr StageLimit kGroupShared = {"groupshared memory", kWithGroups};
constexpr StageLimit kSubpassInput = {"a subpass input", kPixel};

constexpr std::pair<Op, StageLimit> kInstructions[] = {
    {Op::OpKill, {"discard", kPixel}},
    {Op::OpTerminateInvocation, {"discard", kPixel}},
    {Op::OpDemoteToHelperInvocation, {"discard", kPixel}},
    {Op::OpTraceRayKHR, {"TraceRay", kTracing}},
    {Op::OpTraceNV, {"TraceRay", kTracing}},
    {Op::OpExecuteCallableKHR, {"CallShader", kTracing | kCallable}},
    {Op::OpExecuteCallableNV, {"CallShader", kTracing | kCallable}},
    {Op::OpReportIntersectionKHR, {"ReportHit", kIntersection}},
    {Op::OpIgnoreIntersectionKHR, {"IgnoreHit", kAnyHit}},
    {Op::OpIgnoreIntersectionNV, {"IgnoreHit", kAnyHit}},
    {Op::OpTerminateRayKHR, {"AcceptHitAndEndSearch", kAnyHit}},
    {Op::OpTerminateRayNV, {"AcceptHitAndEndSearch", kAnyHit}},
    {Op::OpSetMeshOutputsEXT, {"SetMeshOutputCounts", kMesh}},
};

constexpr std::pair<BuiltIn, StageLimit> kBuiltIns[] = {
    {BuiltIn::LaunchIdKHR, {"DispatchRaysIndex", kRayTracing}},
    {BuiltIn::LaunchSizeKHR, {"DispatchRaysDimensions", kRayTracing}},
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
    {BuiltIn::HitKindKHR, {"HitKind", kAnyHit | kClosestHit}},
    {BuiltIn::PrimitiveId,
     {"the primitive's index", kWithObject | kHull | kDomain | kGeometry | kPixel | kMesh}},
};

template <typename Key, size_t kSize>
const StageLimit* Find(const std::pair<Key, StageLimit> (&table)[kSize], Key key) {
  for (const auto& row : table) {
    if (row.first == key) return &row.second;
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> StageLimit::Refuse(Model model) const {
  for (const StageRow& row : kStages) {
    if (row.model != model || (stages & row.stage) != 0) continue;
    return std::string(row.name) + " shader cannot use " + std::string(what);
  }
  return std::nullopt;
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
