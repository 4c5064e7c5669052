// The operations that belong to a stage: thread ids, derivatives and discards, mesh outputs, rays.

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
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

// Vulkan has no input for it, so it is read off the entry point.
Value* GroupSize(Expansion& e) {
  const Attributes attributes = AttributesOf(*e.call().getFunction());
  for (const Attribute mode : attributes.All(Attr::kExecutionMode)) {
    if (mode.Int(0) != static_cast<int64_t>(spv::ExecutionMode::LocalSize)) continue;
    if (e.result()->isVectorTy()) return nullptr;
    const auto size = [&](unsigned i) {
      return llvm::ConstantInt::get(e.result(), mode.Int(i).value_or(1), false, true);
    };
    return e.ir().CreateExtractElement(llvm::ConstantVector::get({size(1), size(2), size(3)}),
                                       e[0]);
  }
  return e.Fail("only the code of a shader with a fixed 'hlsl.numthreads' knows its group's size");
}

Value* GlobalSize(Expansion& e) {
  Value* size = GroupSize(e);
  return size != nullptr ? e.ir().CreateMul(Component(e), size) : nullptr;
}

Value* Zero(Expansion& e) { return llvm::Constant::getNullValue(e.result()); }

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

// NV's instructions name the payload, which is the last operand, by its location: its number.
Value* WithPayload(Expansion& e, Attr role, std::string_view nv_instruction) {
  auto operands = e.operands();
  if (!UsesNvRays(e)) return e.Emit(operands);
  const auto* payload = llvm::dyn_cast<llvm::GlobalVariable>(operands.back());
  if (payload == nullptr) return nullptr;
  const std::optional<int64_t> number = AttributesOf(*payload).Int(role);
  if (!number) return nullptr;
  operands.back() = e.Word(*number);
  return e.Emit(nv_instruction, e.result(), operands);
}

Value* TraceRay(Expansion& e) { return WithPayload(e, Attr::kTracedPayload, "OpTraceNV"); }
Value* CallShader(Expansion& e) {
  return WithPayload(e, Attr::kCallableData, "OpExecuteCallableNV");
}

constexpr Spelling Id(std::string_view built_in) { return Adapt(built_in, Component); }
constexpr Spelling Slope(std::string_view instruction) {
  return Adapt(instruction, Derivative, Effect::kConvergent);
}
constexpr Spelling Acts(std::string_view instruction) { return {instruction, Effect::kWrites}; }
constexpr Spelling Asks(std::string_view instruction) { return {instruction, Effect::kReads}; }

constexpr TargetRow kRows[] = {
    {IrOp::kThreadId, Id("BuiltIn.GlobalInvocationId"), Intrinsic::spv_thread_id},
    {IrOp::kGroupId, Id("BuiltIn.WorkgroupId"), Intrinsic::spv_group_id},
    {IrOp::kThreadIdInGroup, Id("BuiltIn.LocalInvocationId"), Intrinsic::spv_thread_id_in_group},
    {IrOp::kFlattenedThreadIdInGroup,
     {"BuiltIn.LocalInvocationIndex"},
     Intrinsic::spv_flattened_thread_id_in_group},
    {{}, Id("BuiltIn.NumWorkgroups"), Intrinsic::spv_num_workgroups},
    {{}, Expand(GroupSize), Intrinsic::spv_workgroup_size},
    {{}, Adapt("BuiltIn.NumWorkgroups", GlobalSize), Intrinsic::spv_global_size},
    {{}, Expand(Zero), Intrinsic::spv_global_offset},

    {IrOp::kDdx, Slope("OpDPdx"), Intrinsic::spv_ddx},
    {IrOp::kDdxCoarse, Slope("OpDPdxCoarse"), Intrinsic::spv_ddx_coarse},
    {IrOp::kDdxFine, Slope("OpDPdxFine"), Intrinsic::spv_ddx_fine},
    {IrOp::kDdy, Slope("OpDPdy"), Intrinsic::spv_ddy},
    {IrOp::kDdyCoarse, Slope("OpDPdyCoarse"), Intrinsic::spv_ddy_coarse},
    {IrOp::kDdyFine, Slope("OpDPdyFine"), Intrinsic::spv_ddy_fine},
    {IrOp::kFwidth, Slope("OpFwidth"), Intrinsic::spv_fwidth},
    {IrOp::kDiscard, Expand(Discard, Effect::kWrites), Intrinsic::spv_discard},
    {IrOp::kIsHelperLane, Expand(IsHelperLane, Effect::kReads)},
    {IrOp::kSetMeshOutputs,
     Adapt("OpSetMeshOutputsEXT", SetMeshOutputs, Effect::kConvergentWrites)},
    {IrOp::kNodeRecursionLevels, {"BuiltIn.RemainingRecursionLevelsAMDX"}},

    {IrOp::kPrintf, Acts("DebugPrintf")},
    {IrOp::kDebugBreak, Acts("DebugBreak")},
    {IrOp::kReadClock, Acts("OpReadClockKHR")},
    {IrOp::kExecutionMode, Acts("OpExecutionMode")},
    {IrOp::kExecutionModeId, Acts("OpExecutionModeId")},

    {IrOp::kTraceRay, Adapt("OpTraceRayKHR", TraceRay, Effect::kWrites)},
    {IrOp::kCallShader, Adapt("OpExecuteCallableKHR", CallShader, Effect::kWrites)},
    {IrOp::kReportHit, Acts("OpReportIntersectionKHR")},
    {IrOp::kIgnoreHit, Expand(IgnoreHit, Effect::kWrites)},
    {IrOp::kAcceptHit, Expand(AcceptHit, Effect::kWrites)},
    {IrOp::kReorder, Acts("OpReorderThreadWithHintEXT")},
    {IrOp::kRayLaunchIndex, {"BuiltIn.LaunchIdKHR"}},
    {IrOp::kRayLaunchSize, {"BuiltIn.LaunchSizeKHR"}},
    {IrOp::kRayWorldOrigin, {"BuiltIn.WorldRayOriginKHR"}},
    {IrOp::kRayWorldDirection, {"BuiltIn.WorldRayDirectionKHR"}},
    {IrOp::kRayObjectOrigin, {"BuiltIn.ObjectRayOriginKHR"}},
    {IrOp::kRayObjectDirection, {"BuiltIn.ObjectRayDirectionKHR"}},
    {IrOp::kRayTMin, {"BuiltIn.RayTminKHR"}},
    {IrOp::kRayT, Expand(CurrentDistance, Effect::kReads)},
    {IrOp::kRayFlags, {"BuiltIn.IncomingRayFlagsKHR"}},
    {IrOp::kRayHitKind, {"BuiltIn.HitKindKHR"}},
    {IrOp::kRayInstanceId, {"BuiltIn.InstanceCustomIndexKHR"}},
    {IrOp::kRayInstanceIndex, {"BuiltIn.InstanceId"}},
    {IrOp::kRayGeometryIndex, {"BuiltIn.RayGeometryIndexKHR"}},
    {IrOp::kRayPrimitiveIndex, {"BuiltIn.PrimitiveId"}},
    {IrOp::kRayObjectToWorld, {"BuiltIn.ObjectToWorldKHR"}},
    {IrOp::kRayWorldToObject, {"BuiltIn.WorldToObjectKHR"}},
    {IrOp::kRayPositions, {"BuiltIn.HitTriangleVertexPositionsKHR"}},

    {IrOp::kQueryTrace, Acts("OpRayQueryInitializeKHR")},
    {IrOp::kQueryProceed, Acts("OpRayQueryProceedKHR")},
    {IrOp::kQueryAbort, Acts("OpRayQueryTerminateKHR")},
    {IrOp::kQueryCommitTriangle, Acts("OpRayQueryConfirmIntersectionKHR")},
    {IrOp::kQueryCommitProcedural, Acts("OpRayQueryGenerateIntersectionKHR")},
    {IrOp::kQueryFlags, Asks("OpRayQueryGetRayFlagsKHR")},
    {IrOp::kQueryTMin, Asks("OpRayQueryGetRayTMinKHR")},
    {IrOp::kQueryWorldOrigin, Asks("OpRayQueryGetWorldRayOriginKHR")},
    {IrOp::kQueryWorldDirection, Asks("OpRayQueryGetWorldRayDirectionKHR")},
    {IrOp::kQueryIsOpaque, Asks("OpRayQueryGetIntersectionCandidateAABBOpaqueKHR")},
    {IrOp::kQueryType, Asks("OpRayQueryGetIntersectionTypeKHR")},
    {IrOp::kQueryT, Asks("OpRayQueryGetIntersectionTKHR")},
    {IrOp::kQueryBarycentrics, Asks("OpRayQueryGetIntersectionBarycentricsKHR")},
    {IrOp::kQueryFrontFace, Asks("OpRayQueryGetIntersectionFrontFaceKHR")},
    {IrOp::kQueryInstanceId, Asks("OpRayQueryGetIntersectionInstanceCustomIndexKHR")},
    {IrOp::kQueryInstanceIndex, Asks("OpRayQueryGetIntersectionInstanceIdKHR")},
    {IrOp::kQueryHitGroup,
     Asks("OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR")},
    {IrOp::kQueryGeometryIndex, Asks("OpRayQueryGetIntersectionGeometryIndexKHR")},
    {IrOp::kQueryPrimitiveIndex, Asks("OpRayQueryGetIntersectionPrimitiveIndexKHR")},
    {IrOp::kQueryObjectOrigin, Asks("OpRayQueryGetIntersectionObjectRayOriginKHR")},
    {IrOp::kQueryObjectDirection, Asks("OpRayQueryGetIntersectionObjectRayDirectionKHR")},
    {IrOp::kQueryObjectToWorld, Asks("OpRayQueryGetIntersectionObjectToWorldKHR")},
    {IrOp::kQueryWorldToObject, Asks("OpRayQueryGetIntersectionWorldToObjectKHR")},
    {IrOp::kQueryPositions, Asks("OpRayQueryGetIntersectionTriangleVertexPositionsKHR")},
};

}  // namespace

std::span<const TargetRow> StageRows() { return kRows; }

}  // namespace weft::vulkan
