// Ray tracing and ray queries. A payload travels in a global of its own storage class, one for each
// type, which the caller's variable is copied to and from.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/decorations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::hlsl {
namespace {

using Values = llvm::SmallVector<llvm::Value*, 12>;

constexpr int32_t kCandidate = 0;
constexpr int32_t kCommitted = 1;

// Locations number the variables of one storage class in the order of their first use.
llvm::GlobalVariable* RayVariable(ValueBuilder& builder, spv::StorageClass storage,
                                  llvm::StringRef name, const Type* type) {
  llvm::Module& module = builder.module();
  const DeclaredType declared = builder.Declare(type);
  for (unsigned location = 0;; ++location) {
    const std::string symbol = ("weft." + name + "." + llvm::Twine(location)).str();
    if (llvm::GlobalVariable* known = module.getNamedGlobal(symbol)) {
      if (Declaration::Of(*known)->type() == declared) return known;
      continue;
    }
    llvm::GlobalVariable* variable = AddVariable(
        module, Declaration::Get(name, declared, Attributes::Get(module.getContext())), storage);
    variable->setName(symbol);
    if (storage != spv::StorageClass::HitAttributeKHR) {
      Decorate(*variable, spv::Decoration::Location, {location});
    }
    return variable;
  }
}

// The call's operands, with a RayDesc taken apart.
Values OperandsWithRay(const BuiltinCall& call, size_t count) {
  Values operands;
  if (call.object.ir != nullptr) operands.push_back(call.object.ir);
  for (const Value& argument : call.arguments.take_front(count)) {
    if (!argument.type->Is(Type::Kind::kStruct)) {
      operands.push_back(argument.ir);
      continue;
    }
    for (const Field& field : argument.type->record->fields) {
      operands.push_back(call.ir.CreateExtractValue(argument.ir, field.index));
    }
  }
  return operands;
}

llvm::Value* CallWithPayload(const BuiltinCall& call, spv::StorageClass storage,
                             llvm::StringRef name) {
  const Type* type = call.signature.parameters.back().type;
  llvm::GlobalVariable* payload = RayVariable(call.builder, storage, name, type);
  llvm::Value* argument = call.arguments.back().ir;
  Values operands = OperandsWithRay(call, call.arguments.size() - 1);
  operands.push_back(payload);
  call.ir.CreateStore(call.ir.CreateLoad(payload->getValueType(), argument), payload);
  call.Operation(call.ir.getVoidTy(), operands);
  call.ir.CreateStore(call.ir.CreateLoad(payload->getValueType(), payload), argument);
  return nullptr;
}

llvm::Value* EmitTraceRay(const BuiltinCall& call) {
  return CallWithPayload(call, spv::StorageClass::RayPayloadKHR, "payload");
}

llvm::Value* EmitCallShader(const BuiltinCall& call) {
  return CallWithPayload(call, spv::StorageClass::CallableDataKHR, "callable_data");
}

llvm::Value* EmitReportHit(const BuiltinCall& call) {
  call.ir.CreateStore(call[2], RayVariable(call.builder, spv::StorageClass::HitAttributeKHR,
                                           "hit_attributes", call.arguments[2].type));
  return call.Operation(call.result(), {call[0], call[1]});
}

// The flags in the query's type join those of the call.
llvm::Value* EmitTraceInline(const BuiltinCall& call) {
  Values operands = OperandsWithRay(call, call.arguments.size());
  if (const uint32_t flags = call.object.type->count; flags != 0) {
    operands[2] = call.ir.CreateOr(operands[2], flags);
  }
  return call.Operation(call.ir.getVoidTy(), operands);
}

// The operation gives a float4x3, and the call its transpose.
llvm::Value* EmitTransposed(const BuiltinCall& call) {
  BuiltinSignature signature = call.signature;
  signature.result = call.builder.types().Matrix(Scalar::kFloat, 4, 3);
  llvm::Value* matrix = EmitDirectly({call.builder, call.ir, signature, call.object, {}});
  return call.builder.Operation("hlsl.transpose", call.result(), matrix);
}

llvm::Value* EmitNegated(const BuiltinCall& call) { return call.ir.CreateNot(EmitDirectly(call)); }

constexpr Lowering Acts(std::string_view operation) { return Direct(operation, Effect::kWrites); }
constexpr Lowering Asks(std::string_view operation, int32_t hit = -1) {
  return Direct(operation, Effect::kReads, hit);
}
constexpr Lowering AsksTransposed(std::string_view operation, int32_t hit) {
  return {EmitTransposed, operation, Effect::kReads, hit};
}

constexpr auto kRows = SortedByName({
    {"TraceRay",
     "void (RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, inout struct)",
     {EmitTraceRay, "trace_ray", Effect::kWrites}},
    {"CallShader", "void (uint, inout struct)", {EmitCallShader, "call_shader", Effect::kWrites}},
    {"ReportHit", "bool (float, uint, struct)", {EmitReportHit, "report_hit", Effect::kWrites}},
    {"IgnoreHit", "void ()", Acts("ignore_hit")},
    {"AcceptHitAndEndSearch", "void ()", Acts("accept_hit")},

    {"DispatchRaysIndex", "uint3 ()", Direct("ray_launch_index")},
    {"DispatchRaysDimensions", "uint3 ()", Direct("ray_launch_size")},
    {"WorldRayOrigin", "float3 ()", Direct("ray_world_origin")},
    {"WorldRayDirection", "float3 ()", Direct("ray_world_direction")},
    {"ObjectRayOrigin", "float3 ()", Direct("ray_object_origin")},
    {"ObjectRayDirection", "float3 ()", Direct("ray_object_direction")},
    {"RayTMin", "float ()", Direct("ray_t_min")},
    {"RayTCurrent", "float ()", Asks("ray_t")},
    {"RayFlags", "uint ()", Direct("ray_flags")},
    {"HitKind", "uint ()", Direct("ray_hit_kind")},
    {"InstanceID", "uint ()", Direct("ray_instance_id")},
    {"InstanceIndex", "uint ()", Direct("ray_instance_index")},
    {"GeometryIndex", "uint ()", Direct("ray_geometry_index")},
    {"PrimitiveIndex", "uint ()", Direct("ray_primitive_index")},
    {"ObjectToWorld", "float3x4 ()", {EmitTransposed, "ray_object_to_world"}},
    {"ObjectToWorld3x4", "float3x4 ()", {EmitTransposed, "ray_object_to_world"}},
    {"ObjectToWorld4x3", "float4x3 ()", Direct("ray_object_to_world")},
    {"WorldToObject", "float3x4 ()", {EmitTransposed, "ray_world_to_object"}},
    {"WorldToObject3x4", "float3x4 ()", {EmitTransposed, "ray_world_to_object"}},
    {"WorldToObject4x3", "float4x3 ()", Direct("ray_world_to_object")},

    {"TraceRayInline",
     "void (RaytracingAccelerationStructure, uint, uint, RayDesc)",
     {EmitTraceInline, "query_trace", Effect::kWrites},
     kRayQuery},
    {"Proceed", "bool ()", Acts("query_proceed"), kRayQuery},
    {"Abort", "void ()", Acts("query_abort"), kRayQuery},
    {"CommitNonOpaqueTriangleHit", "void ()", Acts("query_commit_triangle"), kRayQuery},
    {"CommitProceduralPrimitiveHit", "void (float)", Acts("query_commit_procedural"), kRayQuery},
    {"RayFlags", "uint ()", Asks("query_flags"), kRayQuery},
    {"RayTMin", "float ()", Asks("query_t_min"), kRayQuery},
    {"WorldRayOrigin", "float3 ()", Asks("query_world_origin"), kRayQuery},
    {"WorldRayDirection", "float3 ()", Asks("query_world_direction"), kRayQuery},
    {"CandidateProceduralPrimitiveNonOpaque",
     "bool ()",
     {EmitNegated, "query_is_opaque", Effect::kReads},
     kRayQuery},
    {"CandidateType", "uint ()", Asks("query_type", kCandidate), kRayQuery},
    {"CommittedStatus", "uint ()", Asks("query_type", kCommitted), kRayQuery},
    {"CandidateTriangleRayT", "float ()", Asks("query_t", kCandidate), kRayQuery},
    {"CommittedRayT", "float ()", Asks("query_t", kCommitted), kRayQuery},

// What a query tells of both its candidate and its committed hit.
#define BOTH_HITS(name, form, lowering, operation)                      \
  {"Candidate" name, form, lowering(operation, kCandidate), kRayQuery}, \
      {"Committed" name, form, lowering(operation, kCommitted), kRayQuery}
    BOTH_HITS("TriangleBarycentrics", "float2 ()", Asks, "query_barycentrics"),
    BOTH_HITS("TriangleFrontFace", "bool ()", Asks, "query_front_face"),
    BOTH_HITS("InstanceID", "uint ()", Asks, "query_instance_id"),
    BOTH_HITS("InstanceIndex", "uint ()", Asks, "query_instance_index"),
    BOTH_HITS("InstanceContributionToHitGroupIndex", "uint ()", Asks, "query_hit_group"),
    BOTH_HITS("GeometryIndex", "uint ()", Asks, "query_geometry_index"),
    BOTH_HITS("PrimitiveIndex", "uint ()", Asks, "query_primitive_index"),
    BOTH_HITS("ObjectRayOrigin", "float3 ()", Asks, "query_object_origin"),
    BOTH_HITS("ObjectRayDirection", "float3 ()", Asks, "query_object_direction"),
    BOTH_HITS("ObjectToWorld3x4", "float3x4 ()", AsksTransposed, "query_object_to_world"),
    BOTH_HITS("ObjectToWorld4x3", "float4x3 ()", Asks, "query_object_to_world"),
    BOTH_HITS("WorldToObject3x4", "float3x4 ()", AsksTransposed, "query_world_to_object"),
    BOTH_HITS("WorldToObject4x3", "float4x3 ()", Asks, "query_world_to_object"),
#undef BOTH_HITS
});

}  // namespace

BuiltinTable RayBuiltins() { return kRows; }

}  // namespace weft::hlsl
