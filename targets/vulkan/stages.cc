// The operations that belong to a stage: thread ids, derivatives and discards, mesh outputs, rays.

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/decorations.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Value* Component(Expansion& e) {
  if (e.result()->isVectorTy()) return nullptr;
  Value* vector = e.Emit(e.instruction(), llvm::FixedVectorType::get(e.ir().getInt32Ty(), 3), {});
  return e.ir().CreateZExtOrTrunc(e.ir().CreateExtractElement(vector, e[0]), e.result());
}

// Derivatives are taken of 32-bit floats only.
Value* Derivative(Expansion& e) {
  llvm::Type* type = e.result()->getWithNewType(e.ir().getFloatTy());
  Value* derivative = e.Emit(e.instruction(), type, e.ir().CreateFPCast(e[0], type));
  return e.ir().CreateFPCast(derivative, e.result());
}

bool HasDemotionInCore(const Expansion& e) { return e.unit().SpirvVersion() >= 0x10600; }

Value* Discard(Expansion& e) {
  const bool demotes =
      HasDemotionInCore(e) || e.unit().AllowsExtension("SPV_EXT_demote_to_helper_invocation");
  return e.Emit(demotes ? "OpDemoteToHelperInvocation" : "OpKill", e.result(), {});
}

Value* IsHelperLane(Expansion& e) {
  const bool reads_input =
      HasDemotionInCore(e) || !e.unit().AllowsExtension("SPV_EXT_demote_to_helper_invocation");
  return e.Emit(reads_input ? "BuiltIn.HelperInvocation" : "OpIsHelperInvocationEXT", e.result(),
                {});
}

// NV's mesh shaders have no count of vertices, and an output for that of primitives.
Value* SetMeshOutputs(Expansion& e) {
  if (e.unit().AllowsExtension("SPV_EXT_mesh_shader")) return e.Emit(e.operands());
  constexpr llvm::StringLiteral kName = "gl_PrimitiveCountNV";
  llvm::Module& module = *e.call().getModule();
  llvm::GlobalVariable* count = module.getNamedGlobal(kName);
  if (count == nullptr) {
    const DeclaredType type = DeclaredType::Scalar(module.getContext(), DeclaredType::Kind::kUint);
    count = AddVariable(module, Declaration::Get(kName, type, Attributes::Get(module.getContext())),
                        spv::StorageClass::Output);
    Decorate(*count, spv::Decoration::BuiltIn, {spv::BuiltIn::PrimitiveCountNV});
  }
  return e.ir().CreateStore(e[1], count);
}

bool UsesNvRays(const Expansion& e) { return e.unit().AllowsExtension("SPV_NV_ray_tracing"); }

Value* IgnoreHit(Expansion& e) {
  return e.Emit(UsesNvRays(e) ? "OpIgnoreIntersectionNV" : "OpIgnoreIntersectionKHR", e.result(),
                {});
}

Value* AcceptHit(Expansion& e) {
  return e.Emit(UsesNvRays(e) ? "OpTerminateRayNV" : "OpTerminateRayKHR", e.result(), {});
}

Value* CurrentDistance(Expansion& e) {
  return e.Emit(UsesNvRays(e) ? "BuiltIn.HitTNV" : "BuiltIn.RayTmaxKHR", e.result(), {});
}

// NV's instructions name the payload, which is the last operand, by its location.
Value* WithPayload(Expansion& e, std::string_view nv_instruction) {
  auto operands = e.operands();
  if (!UsesNvRays(e)) return e.Emit(operands);
  const auto* payload = llvm::dyn_cast<llvm::GlobalVariable>(operands.back());
  if (payload == nullptr) return nullptr;
  const auto location = FindDecoration(AttributesOf(*payload), spv::Decoration::Location);
  if (!location) return nullptr;
  operands.back() = e.Word(location->Int(1).value_or(0));
  return e.Emit(nv_instruction, e.result(), operands);
}

Value* TraceRay(Expansion& e) { return WithPayload(e, "OpTraceNV"); }
Value* CallShader(Expansion& e) { return WithPayload(e, "OpExecuteCallableNV"); }

constexpr Spelling Id(std::string_view built_in) { return Adapt(built_in, Component, "i:w"); }
constexpr Spelling Slope(std::string_view instruction) {
  return Adapt(instruction, Derivative, "f:=", Effect::kConvergent);
}
constexpr Spelling Acts(std::string_view instruction) { return {instruction, Effect::kWrites}; }
constexpr Spelling Asks(std::string_view instruction) { return {instruction, Effect::kReads}; }

constexpr TargetRow kRows[] = {
    {"thread_id", Id("BuiltIn.GlobalInvocationId"), Intrinsic::spv_thread_id},
    {"group_id", Id("BuiltIn.WorkgroupId"), Intrinsic::spv_group_id},
    {"thread_id_in_group", Id("BuiltIn.LocalInvocationId"), Intrinsic::spv_thread_id_in_group},
    {"flattened_thread_id_in_group",
     {"BuiltIn.LocalInvocationIndex"},
     Intrinsic::spv_flattened_thread_id_in_group},
    {{}, Id("BuiltIn.NumWorkgroups"), Intrinsic::spv_num_workgroups},

    {"ddx", Slope("OpDPdx"), Intrinsic::spv_ddx},
    {"ddx_coarse", Slope("OpDPdxCoarse"), Intrinsic::spv_ddx_coarse},
    {"ddx_fine", Slope("OpDPdxFine"), Intrinsic::spv_ddx_fine},
    {"ddy", Slope("OpDPdy"), Intrinsic::spv_ddy},
    {"ddy_coarse", Slope("OpDPdyCoarse"), Intrinsic::spv_ddy_coarse},
    {"ddy_fine", Slope("OpDPdyFine"), Intrinsic::spv_ddy_fine},
    {"fwidth", Slope("OpFwidth"), Intrinsic::spv_fwidth},
    {"discard", Expand(Discard, "v:", Effect::kWrites), Intrinsic::spv_discard},
    {"is_helper_lane", Expand(IsHelperLane, "b:", Effect::kReads)},
    {"set_mesh_outputs",
     Adapt("OpSetMeshOutputsEXT", SetMeshOutputs, "v:ww", Effect::kConvergentWrites)},

    {"printf", Acts("DebugPrintf")},
    {"debug_break", Acts("DebugBreak")},
    {"read_clock", Acts("OpReadClockKHR")},
    {"execution_mode", Acts("OpExecutionMode")},
    {"execution_mode_id", Acts("OpExecutionModeId")},

    {"trace_ray", Adapt("OpTraceRayKHR", TraceRay, "v:*wwwwwffffp", Effect::kWrites)},
    {"call_shader", Adapt("OpExecuteCallableKHR", CallShader, "v:wp", Effect::kWrites)},
    {"report_hit", Acts("OpReportIntersectionKHR")},
    {"ignore_hit", Expand(IgnoreHit, "v:", Effect::kWrites)},
    {"accept_hit", Expand(AcceptHit, "v:", Effect::kWrites)},
    {"ray_launch_index", {"BuiltIn.LaunchIdKHR"}},
    {"ray_launch_size", {"BuiltIn.LaunchSizeKHR"}},
    {"ray_world_origin", {"BuiltIn.WorldRayOriginKHR"}},
    {"ray_world_direction", {"BuiltIn.WorldRayDirectionKHR"}},
    {"ray_object_origin", {"BuiltIn.ObjectRayOriginKHR"}},
    {"ray_object_direction", {"BuiltIn.ObjectRayDirectionKHR"}},
    {"ray_t_min", {"BuiltIn.RayTminKHR"}},
    {"ray_t", Expand(CurrentDistance, "f:", Effect::kReads)},
    {"ray_flags", {"BuiltIn.IncomingRayFlagsKHR"}},
    {"ray_hit_kind", {"BuiltIn.HitKindKHR"}},
    {"ray_instance_id", {"BuiltIn.InstanceCustomIndexKHR"}},
    {"ray_instance_index", {"BuiltIn.InstanceId"}},
    {"ray_geometry_index", {"BuiltIn.RayGeometryIndexKHR"}},
    {"ray_primitive_index", {"BuiltIn.PrimitiveId"}},
    {"ray_object_to_world", {"BuiltIn.ObjectToWorldKHR"}},
    {"ray_world_to_object", {"BuiltIn.WorldToObjectKHR"}},

    {"query_trace", Acts("OpRayQueryInitializeKHR")},
    {"query_proceed", Acts("OpRayQueryProceedKHR")},
    {"query_abort", Acts("OpRayQueryTerminateKHR")},
    {"query_commit_triangle", Acts("OpRayQueryConfirmIntersectionKHR")},
    {"query_commit_procedural", Acts("OpRayQueryGenerateIntersectionKHR")},
    {"query_flags", Asks("OpRayQueryGetRayFlagsKHR")},
    {"query_t_min", Asks("OpRayQueryGetRayTMinKHR")},
    {"query_world_origin", Asks("OpRayQueryGetWorldRayOriginKHR")},
    {"query_world_direction", Asks("OpRayQueryGetWorldRayDirectionKHR")},
    {"query_is_opaque", Asks("OpRayQueryGetIntersectionCandidateAABBOpaqueKHR")},
    {"query_type", Asks("OpRayQueryGetIntersectionTypeKHR")},
    {"query_t", Asks("OpRayQueryGetIntersectionTKHR")},
    {"query_barycentrics", Asks("OpRayQueryGetIntersectionBarycentricsKHR")},
    {"query_front_face", Asks("OpRayQueryGetIntersectionFrontFaceKHR")},
    {"query_instance_id", Asks("OpRayQueryGetIntersectionInstanceCustomIndexKHR")},
    {"query_instance_index", Asks("OpRayQueryGetIntersectionInstanceIdKHR")},
    {"query_hit_group", Asks("OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR")},
    {"query_geometry_index", Asks("OpRayQueryGetIntersectionGeometryIndexKHR")},
    {"query_primitive_index", Asks("OpRayQueryGetIntersectionPrimitiveIndexKHR")},
    {"query_object_origin", Asks("OpRayQueryGetIntersectionObjectRayOriginKHR")},
    {"query_object_direction", Asks("OpRayQueryGetIntersectionObjectRayDirectionKHR")},
    {"query_object_to_world", Asks("OpRayQueryGetIntersectionObjectToWorldKHR")},
    {"query_world_to_object", Asks("OpRayQueryGetIntersectionWorldToObjectKHR")},
};

}  // namespace

std::span<const TargetRow> StageRows() { return kRows; }

}  // namespace weft::vulkan
