// Ray tracing, ray queries and hit objects. A payload travels in a global, one for each type,
// which the caller's variable is copied to and from.

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/ports.h"

namespace weft::hlsl {
namespace {

using Values = llvm::SmallVector<llvm::Value*, 12>;

constexpr int32_t kCandidate = 0;
constexpr int32_t kCommitted = 1;

// The variables of one `role` are numbered in the order of their first use.
llvm::GlobalVariable* RayVariable(ValueBuilder& builder, Attr role, llvm::StringRef name,
                                  const Type* type) {
  llvm::Module& module = builder.module();
  const DeclaredType declared = builder.Declare(type);
  for (unsigned number = 0;; ++number) {
    const std::string symbol = ("weft." + name + "." + llvm::Twine(number)).str();
    if (llvm::GlobalVariable* known = module.getNamedGlobal(symbol)) {
      if (Declaration::Of(*known)->type() == declared) return known;
      continue;
    }
    const Declaration bare = Declaration::Get(name, declared, Attributes::Get(module.getContext()));
    llvm::GlobalVariable* variable = AddDeclaredGlobal(
        module, RowOf(role).RequiredArguments() == 0 ? bare.With(role) : bare.With(role, {number}),
        declared.ValueType());
    variable->setName(symbol);
    return variable;
  }
}

// Another shader could make nothing of a resource's handle.
bool CanBeHandedOn(const BuiltinCall& call, const Type* type) {
  if (HoldsOnlyNumbers(call.builder.Declare(type))) return true;
  call.Error("can hand on only numbers, and '" + type->ToString() + "' holds more");
  return false;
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

llvm::Value* CallWithPayload(const BuiltinCall& call, Attr role, llvm::StringRef name) {
  const Type* type = call.signature.parameters.back().type;
  if (!CanBeHandedOn(call, type)) return nullptr;
  llvm::GlobalVariable* payload = RayVariable(call.builder, role, name, type);
  llvm::Value* argument = call.arguments.back().ir;
  Values operands = OperandsWithRay(call, call.arguments.size() - 1);
  operands.push_back(payload);
  call.ir.CreateStore(call.ir.CreateLoad(payload->getValueType(), argument), payload);
  llvm::Value* result = call.Operation(call.result(), operands);
  call.ir.CreateStore(call.ir.CreateLoad(payload->getValueType(), payload), argument);
  return result;
}

llvm::Value* EmitTraceRay(const BuiltinCall& call) {
  return CallWithPayload(call, Attr::kTracedPayload, "payload");
}

llvm::Value* EmitCallShader(const BuiltinCall& call) {
  return CallWithPayload(call, Attr::kCallableData, "callable_data");
}

llvm::Value* EmitReportHit(const BuiltinCall& call) {
  if (!CanBeHandedOn(call, call.arguments[2].type)) return nullptr;
  call.ir.CreateStore(call[2], RayVariable(call.builder, Attr::kHitAttributes, "hit_attributes",
                                           call.arguments[2].type));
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
  return call.builder.Operation(IrOp::kTranspose, call.result(), matrix);
}

// The operation gives an array of the three corners, and the call a struct of them.
llvm::Value* EmitPositions(const BuiltinCall& call) {
  BuiltinSignature signature = call.signature;
  signature.result = call.builder.types().Matrix(Scalar::kFloat, 3, 3);
  llvm::Value* corners = EmitDirectly({call.builder, call.ir, signature, call.object, {}});
  return call.builder.Convert({corners, signature.result}, call.signature.result);
}

llvm::Value* LoadHit(const BuiltinCall& call) {
  return call.ir.CreateLoad(call.builder.Lower(call.object.type), call.object.ir);
}

// A method of a hit object gets its address, and the operations take its value.
template <Emitter kEmit>
llvm::Value* OnHit(const BuiltinCall& call) {
  return kEmit(
      {call.builder, call.ir, call.signature, {LoadHit(call), call.object.type}, call.arguments});
}

llvm::Value* EmitNop(const BuiltinCall& call) { return call.ir.getInt32(0); }

llvm::Value* EmitMiss(const BuiltinCall& call) {
  return call.Operation(call.result(), OperandsWithRay(call, call.arguments.size()));
}

llvm::Value* EmitSetTableIndex(const BuiltinCall& call) {
  call.ir.CreateStore(call.Operation(call.ir.getInt32Ty(), {LoadHit(call), call[0]}),
                      call.object.ir);
  return nullptr;
}

llvm::Value* EmitHitAttributes(const BuiltinCall& call) {
  const Type* type = call.signature.parameters[0].type;
  if (!CanBeHandedOn(call, type)) return nullptr;
  llvm::GlobalVariable* attributes =
      RayVariable(call.builder, Attr::kHitObjectAttributes, "hit_object_attributes", type);
  call.Operation(call.ir.getVoidTy(), {LoadHit(call), attributes});
  call.ir.CreateStore(call.ir.CreateLoad(attributes->getValueType(), attributes), call[0]);
  return nullptr;
}

// A hit object without a hit has no record in the shader table, and gives zero.
llvm::Value* EmitTableConstant(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  llvm::Value* hit = LoadHit(call);
  llvm::BasicBlock* before = ir.GetInsertBlock();
  auto* after =
      llvm::BasicBlock::Create(ir.getContext(), "", before->getParent(), before->getNextNode());
  auto* read = llvm::BasicBlock::Create(ir.getContext(), "", before->getParent(), after);
  ir.CreateCondBr(call.builder.Operation(IrOp::kHitIsNop, ir.getInt1Ty(), hit), after, read);
  ir.SetInsertPoint(read);
  llvm::Value* record = call.Operation(llvm::FixedVectorType::get(ir.getInt32Ty(), 2), hit);
  llvm::Value* address = ir.CreateBitCast(record, ir.getInt64Ty());
  address = ir.CreateAdd(address, ir.CreateZExt(call[0], ir.getInt64Ty()));
  llvm::Value* word =
      ir.CreateLoad(call.result(), call.builder.DeviceAddress(address, call.signature.result, 4));
  ir.CreateBr(after);
  ir.SetInsertPoint(after);
  llvm::PHINode* result = ir.CreatePHI(call.result(), 2);
  result->addIncoming(ir.getInt32(0), before);
  result->addIncoming(word, read);
  return result;
}

llvm::Value* EmitNegated(const BuiltinCall& call) { return call.ir.CreateNot(EmitDirectly(call)); }

constexpr Lowering Transposed(Operations operation, int32_t hit) {
  return {EmitTransposed, operation, hit};
}

constexpr Lowering Positions(Operations operation, int32_t hit) {
  return {EmitPositions, operation, hit};
}
constexpr Lowering OfHit(Operations operation) { return {OnHit<EmitDirectly>, operation}; }

constexpr auto kRows = SortedByName({
    {"TraceRay",
     "void (RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, inout struct)",
     {EmitTraceRay, IrOp::kTraceRay}},
    {"CallShader", "void (uint, inout struct)", {EmitCallShader, IrOp::kCallShader}},
    {"ReportHit", "bool (float, uint, struct)", {EmitReportHit, IrOp::kReportHit}},
    {"IgnoreHit", "void ()", Direct(IrOp::kIgnoreHit)},
    {"AcceptHitAndEndSearch", "void ()", Direct(IrOp::kAcceptHit)},

    {"DispatchRaysIndex", "uint3 ()", Direct(IrOp::kRayLaunchIndex)},
    {"DispatchRaysDimensions", "uint3 ()", Direct(IrOp::kRayLaunchSize)},
    {"WorldRayOrigin", "float3 ()", Direct(IrOp::kRayWorldOrigin)},
    {"WorldRayDirection", "float3 ()", Direct(IrOp::kRayWorldDirection)},
    {"ObjectRayOrigin", "float3 ()", Direct(IrOp::kRayObjectOrigin)},
    {"ObjectRayDirection", "float3 ()", Direct(IrOp::kRayObjectDirection)},
    {"RayTMin", "float ()", Direct(IrOp::kRayTMin)},
    {"RayTCurrent", "float ()", Direct(IrOp::kRayT)},
    {"RayFlags", "uint ()", Direct(IrOp::kRayFlags)},
    {"HitKind", "uint ()", Direct(IrOp::kRayHitKind)},
    {"InstanceID", "uint ()", Direct(IrOp::kRayInstanceId)},
    {"InstanceIndex", "uint ()", Direct(IrOp::kRayInstanceIndex)},
    {"GeometryIndex", "uint ()", Direct(IrOp::kRayGeometryIndex)},
    {"PrimitiveIndex", "uint ()", Direct(IrOp::kRayPrimitiveIndex)},
    {"ObjectToWorld", "float3x4 ()", {EmitTransposed, IrOp::kRayObjectToWorld}},
    {"ObjectToWorld3x4", "float3x4 ()", {EmitTransposed, IrOp::kRayObjectToWorld}},
    {"ObjectToWorld4x3", "float4x3 ()", Direct(IrOp::kRayObjectToWorld)},
    {"WorldToObject", "float3x4 ()", {EmitTransposed, IrOp::kRayWorldToObject}},
    {"WorldToObject3x4", "float3x4 ()", {EmitTransposed, IrOp::kRayWorldToObject}},
    {"WorldToObject4x3", "float4x3 ()", Direct(IrOp::kRayWorldToObject)},
    {"TriangleObjectPositions",
     "BuiltInTrianglePositions ()",
     {EmitPositions, IrOp::kRayPositions}},

    {"dx::HitObject::MakeNop", "dx::HitObject ()", {EmitNop}},
    {"dx::HitObject::MakeMiss", "dx::HitObject (uint, uint, RayDesc)", {EmitMiss, IrOp::kHitMiss}},
    {"dx::HitObject::TraceRay",
     "dx::HitObject (RaytracingAccelerationStructure, uint, uint, uint, uint, uint, RayDesc, "
     "inout struct)",
     {EmitTraceRay, IrOp::kHitTrace}},
    {"dx::HitObject::FromRayQuery", "dx::HitObject (...)",
     Refuse("is not supported: Vulkan wants the hit's index in the shader table with it")},
    {"dx::HitObject::Invoke",
     "void (dx::HitObject, inout struct)",
     {EmitTraceRay, IrOp::kHitInvoke}},
    {"dx::MaybeReorderThread", "void (uint, uint)", Direct(IrOp::kReorder)},
    {"dx::MaybeReorderThread", "void (dx::HitObject)", Direct(IrOp::kHitReorder)},
    {"dx::MaybeReorderThread", "void (dx::HitObject, uint, uint)", Direct(IrOp::kHitReorder)},
    {"IsHit", "bool ()", OfHit(IrOp::kHitIsHit), kHitObject},
    {"IsMiss", "bool ()", OfHit(IrOp::kHitIsMiss), kHitObject},
    {"IsNop", "bool ()", OfHit(IrOp::kHitIsNop), kHitObject},
    {"GetRayFlags", "uint ()", OfHit(IrOp::kHitFlags), kHitObject},
    {"GetRayTMin", "float ()", OfHit(IrOp::kHitTMin), kHitObject},
    {"GetRayTCurrent", "float ()", OfHit(IrOp::kHitT), kHitObject},
    {"GetWorldRayOrigin", "float3 ()", OfHit(IrOp::kHitWorldOrigin), kHitObject},
    {"GetWorldRayDirection", "float3 ()", OfHit(IrOp::kHitWorldDirection), kHitObject},
    {"GetObjectRayOrigin", "float3 ()", OfHit(IrOp::kHitObjectOrigin), kHitObject},
    {"GetObjectRayDirection", "float3 ()", OfHit(IrOp::kHitObjectDirection), kHitObject},
    {"GetObjectToWorld4x3", "float4x3 ()", OfHit(IrOp::kHitObjectToWorld), kHitObject},
    {"GetWorldToObject4x3", "float4x3 ()", OfHit(IrOp::kHitWorldToObject), kHitObject},
    {"GetGeometryIndex", "uint ()", OfHit(IrOp::kHitGeometryIndex), kHitObject},
    {"GetInstanceIndex", "uint ()", OfHit(IrOp::kHitInstanceIndex), kHitObject},
    {"GetInstanceID", "uint ()", OfHit(IrOp::kHitInstanceId), kHitObject},
    {"GetPrimitiveIndex", "uint ()", OfHit(IrOp::kHitPrimitiveIndex), kHitObject},
    {"GetHitKind", "uint ()", OfHit(IrOp::kHitKind), kHitObject},
    {"GetShaderTableIndex", "uint ()", OfHit(IrOp::kHitTableIndex), kHitObject},
    {"GetObjectToWorld3x4",
     "float3x4 ()",
     {OnHit<EmitTransposed>, IrOp::kHitObjectToWorld},
     kHitObject},
    {"GetWorldToObject3x4",
     "float3x4 ()",
     {OnHit<EmitTransposed>, IrOp::kHitWorldToObject},
     kHitObject},
    {"TriangleObjectPositions",
     "BuiltInTrianglePositions ()",
     {OnHit<EmitPositions>, IrOp::kHitPositions},
     kHitObject},
    {"GetAttributes", "void (out struct)", {EmitHitAttributes, IrOp::kHitAttributes}, kHitObject},
    {"SetShaderTableIndex",
     "void (uint)",
     {EmitSetTableIndex, IrOp::kHitWithTableIndex},
     kHitObject},
    {"LoadLocalRootTableConstant",
     "uint (uint)",
     {EmitTableConstant, IrOp::kHitTableRecord},
     kHitObject},

    {"TraceRayInline",
     "void (RaytracingAccelerationStructure, uint, uint, RayDesc)",
     {EmitTraceInline, IrOp::kQueryTrace},
     kRayQuery},
    {"Proceed", "bool ()", Direct(IrOp::kQueryProceed), kRayQuery},
    {"Abort", "void ()", Direct(IrOp::kQueryAbort), kRayQuery},
    {"CommitNonOpaqueTriangleHit", "void ()", Direct(IrOp::kQueryCommitTriangle), kRayQuery},
    {"CommitProceduralPrimitiveHit", "void (float)", Direct(IrOp::kQueryCommitProcedural),
     kRayQuery},
    {"RayFlags", "uint ()", Direct(IrOp::kQueryFlags), kRayQuery},
    {"RayTMin", "float ()", Direct(IrOp::kQueryTMin), kRayQuery},
    {"WorldRayOrigin", "float3 ()", Direct(IrOp::kQueryWorldOrigin), kRayQuery},
    {"WorldRayDirection", "float3 ()", Direct(IrOp::kQueryWorldDirection), kRayQuery},
    {"CandidateProceduralPrimitiveNonOpaque",
     "bool ()",
     {EmitNegated, IrOp::kQueryIsOpaque},
     kRayQuery},
    {"CandidateType", "uint ()", Direct(IrOp::kQueryType, kCandidate), kRayQuery},
    {"CommittedStatus", "uint ()", Direct(IrOp::kQueryType, kCommitted), kRayQuery},
    {"CandidateTriangleRayT", "float ()", Direct(IrOp::kQueryT, kCandidate), kRayQuery},
    {"CommittedRayT", "float ()", Direct(IrOp::kQueryT, kCommitted), kRayQuery},

// What a query tells of both its candidate and its committed hit.
#define BOTH_HITS(name, form, lowering, operation)                      \
  {"Candidate" name, form, lowering(operation, kCandidate), kRayQuery}, \
      {"Committed" name, form, lowering(operation, kCommitted), kRayQuery}
    BOTH_HITS("TriangleBarycentrics", "float2 ()", Direct, IrOp::kQueryBarycentrics),
    BOTH_HITS("TriangleFrontFace", "bool ()", Direct, IrOp::kQueryFrontFace),
    BOTH_HITS("InstanceID", "uint ()", Direct, IrOp::kQueryInstanceId),
    BOTH_HITS("InstanceIndex", "uint ()", Direct, IrOp::kQueryInstanceIndex),
    BOTH_HITS("InstanceContributionToHitGroupIndex", "uint ()", Direct, IrOp::kQueryHitGroup),
    BOTH_HITS("GeometryIndex", "uint ()", Direct, IrOp::kQueryGeometryIndex),
    BOTH_HITS("PrimitiveIndex", "uint ()", Direct, IrOp::kQueryPrimitiveIndex),
    BOTH_HITS("ObjectRayOrigin", "float3 ()", Direct, IrOp::kQueryObjectOrigin),
    BOTH_HITS("ObjectRayDirection", "float3 ()", Direct, IrOp::kQueryObjectDirection),
    BOTH_HITS("ObjectToWorld3x4", "float3x4 ()", Transposed, IrOp::kQueryObjectToWorld),
    BOTH_HITS("ObjectToWorld4x3", "float4x3 ()", Direct, IrOp::kQueryObjectToWorld),
    BOTH_HITS("WorldToObject3x4", "float3x4 ()", Transposed, IrOp::kQueryWorldToObject),
    BOTH_HITS("WorldToObject4x3", "float4x3 ()", Direct, IrOp::kQueryWorldToObject),
    BOTH_HITS("TriangleObjectPositions", "BuiltInTrianglePositions ()", Positions,
              IrOp::kQueryPositions),
#undef BOTH_HITS
});

}  // namespace

BuiltinTable RayBuiltins() { return kRows; }

}  // namespace weft::hlsl
