#include "passes/entry_points/semantics.h"

#include <array>
#include <bit>
#include <utility>
#include "pipeline/ir/operation_table.h"

namespace weft::entry_points {
namespace {

using enum Shape;
using spv::BuiltIn;
using Kind = DeclaredType::Kind;

constexpr Points kBetweenStages = kHullPointIn | kHullPointOut | kDomainPointIn | kGeometryVertexIn;
constexpr Points kToRasterizer = kVertexOut | kDomainOut | kGeometryOut;
constexpr Points kPerVertex = kBetweenStages | kToRasterizer | kMeshVertexOut;
constexpr Points kPerPrimitive = kToRasterizer | kMeshPrimitiveOut | kPixelIn;
constexpr Points kUnrasterized = kVertexIn | kPatchConstants;
constexpr Points kThreads = kComputeIn | kMeshIn | kAmplificationIn;
constexpr Points kInvocations = kHullIn | kPatchIn | kDomainIn | kGeometryIn | kPixelIn;

constexpr SystemValue kUserSemantic = {"", BuiltIn::Max, kAsDeclared, 0,
                                       kPerVertex | kPerPrimitive | kUnrasterized};

constexpr auto kSystemValues = std::to_array<SystemValue>({
    {"SV_Position", BuiltIn::Position, kFloat4, kPerVertex, kUnrasterized},
    {"SV_Position", BuiltIn::FragCoord, kFloat4, kPixelIn},
    {"SV_Target", BuiltIn::Max, kAsDeclared, 0, kPixelOut},
    {"SV_DispatchThreadID", BuiltIn::GlobalInvocationId, kUint3, kThreads, 0, IrOp::kThreadId},
    {"SV_GroupID", BuiltIn::WorkgroupId, kUint3, kThreads, 0, IrOp::kGroupId},
    {"SV_GroupThreadID", BuiltIn::LocalInvocationId, kUint3, kThreads, 0, IrOp::kThreadIdInGroup},
    {"SV_GroupIndex", BuiltIn::LocalInvocationIndex, kUint, kThreads, 0,
     IrOp::kFlattenedThreadIdInGroup},
    {"SV_VertexID", BuiltIn::VertexIndex, kUint, kVertexIn},
    {"SV_InstanceID", BuiltIn::InstanceIndex, kUint, kVertexIn,
     kBetweenStages | kToRasterizer | kPixelIn},
    {"SV_StartVertexLocation", BuiltIn::BaseVertex, kUint, kVertexIn},
    {"SV_StartInstanceLocation", BuiltIn::BaseInstance, kUint, kVertexIn},
    {"SV_ClipDistance", BuiltIn::ClipDistance, kAsDeclared, kPerVertex | kPixelIn, kUnrasterized},
    {"SV_CullDistance", BuiltIn::CullDistance, kAsDeclared, kPerVertex | kPixelIn, kUnrasterized},
    {"SV_RenderTargetArrayIndex", BuiltIn::Layer, kUint, kPerPrimitive,
     kBetweenStages | kUnrasterized},
    {"SV_ViewportArrayIndex", BuiltIn::ViewportIndex, kUint, kPerPrimitive,
     kBetweenStages | kUnrasterized},
    {"SV_PrimitiveID", BuiltIn::PrimitiveId, kUint,
     kInvocations | kGeometryOut | kMeshPrimitiveOut},
    {"SV_ViewID", BuiltIn::ViewIndex, kUint, kInvocations | kVertexIn | kMeshIn},
    {"SV_OutputControlPointID", BuiltIn::InvocationId, kUint, kHullIn},
    {"SV_GSInstanceID", BuiltIn::InvocationId, kUint, kGeometryIn},
    {"SV_DomainLocation", BuiltIn::TessCoord, kFloat3, kDomainIn},
    {"SV_TessFactor", BuiltIn::TessLevelOuter, kFloatArray4, kPatchConstants},
    {"SV_InsideTessFactor", BuiltIn::TessLevelInner, kFloatArray2, kPatchConstants},
    {"SV_IsFrontFace", BuiltIn::FrontFacing, kBool, kPixelIn, kGeometryOut},
    {"SV_SampleIndex", BuiltIn::SampleId, kUint, kPixelIn},
    {"SV_Coverage", BuiltIn::SampleMask, kUintArray1, kPixelIn | kPixelOut},
    {"SV_InnerCoverage", BuiltIn::FullyCoveredEXT, kBool, kPixelIn},
    {"SV_Barycentrics", BuiltIn::BaryCoordKHR, kFloat3, kPixelIn},
    {"SV_Depth", BuiltIn::FragDepth, kFloat, kPixelOut},
    {"SV_DepthGreaterEqual", BuiltIn::FragDepth, kFloat, kPixelOut},
    {"SV_DepthLessEqual", BuiltIn::FragDepth, kFloat, kPixelOut},
    {"SV_StencilRef", BuiltIn::FragStencilRefEXT, kUint, kPixelOut},
    {"SV_ShadingRate", BuiltIn::ShadingRateKHR, kUint, kPixelIn},
    {"SV_ShadingRate", BuiltIn::PrimitiveShadingRateKHR, kUint,
     kVertexOut | kGeometryOut | kMeshPrimitiveOut},
    {"SV_CullPrimitive", BuiltIn::CullPrimitiveEXT, kBool, kMeshPrimitiveOut},
    {"SV_CullPrimitive", BuiltIn::Max, kBool, kPixelIn},
});

constexpr auto kNamedBuiltIns = std::to_array<SystemValue>({
    {"PointSize", BuiltIn::PointSize, kFloat, kPerVertex | kPixelIn},
    {"HelperInvocation", BuiltIn::HelperInvocation, kBool, kPixelIn},
    {"BaseVertex", BuiltIn::BaseVertex, kUint, kVertexIn},
    {"BaseInstance", BuiltIn::BaseInstance, kUint, kVertexIn},
    {"DrawIndex", BuiltIn::DrawIndex, kUint, kVertexIn | kMeshIn | kAmplificationIn},
    {"DeviceIndex", BuiltIn::DeviceIndex, kUint, ~kOutputs},
    {"ViewportMaskNV", BuiltIn::ViewportMaskNV, kAsDeclared, kMeshPrimitiveOut},
});

constexpr std::pair<Stage, StagePoints> kStagePoints[] = {
    {Stage::kCompute, {kComputeIn}},
    {Stage::kNode, {kComputeIn}},
    {Stage::kVertex, {kVertexIn, kVertexOut}},
    {Stage::kPixel, {kPixelIn, kPixelOut}},
    {Stage::kHull, {kHullIn, kHullPointOut, kHullPointIn}},
    {Stage::kDomain, {kDomainIn, kDomainOut, kDomainPointIn}},
    {Stage::kGeometry, {kGeometryIn, kGeometryOut, kGeometryVertexIn}},
    {Stage::kMesh, {kMeshIn}},
    {Stage::kAmplification, {kAmplificationIn}},
};

constexpr auto kDescriptions = std::to_array<llvm::StringLiteral>({
    "a vertex shader's input",
    "a vertex shader's output",
    "a hull shader's input",
    "a hull shader's input control point",
    "a hull shader's output control point",
    "a patch constant function's input",
    "a patch constant function's output",
    "a domain shader's input",
    "a domain shader's input control point",
    "a domain shader's output",
    "a geometry shader's input",
    "a geometry shader's input vertex",
    "a geometry shader's output",
    "a pixel shader's input",
    "a pixel shader's output",
    "a compute shader's input",
    "a mesh shader's input",
    "a mesh shader's output vertex",
    "a mesh shader's output primitive",
    "an amplification shader's input",
    "an output of this stage, which has none",
});

}  // namespace

StagePoints PointsOf(Stage stage) {
  for (const auto& [key, points] : kStagePoints) {
    if (key == stage) return points;
  }
  return {};
}

llvm::StringRef Describe(Point point) {
  return kDescriptions[std::countr_zero(static_cast<Points>(point))];
}

DeclaredType TypeOf(Shape shape, DeclaredType declared) {
  const auto scalar = [&](Kind kind) { return DeclaredType::Scalar(declared.context(), kind); };
  switch (shape) {
    case kAsDeclared:
      return declared;
    case kBool:
      return scalar(Kind::kBool);
    case kUint:
      return scalar(Kind::kUint);
    case kUint3:
      return DeclaredType::Vector(scalar(Kind::kUint), 3);
    case kUintArray1:
      return DeclaredType::Array(scalar(Kind::kUint), 1);
    case kFloat:
      return scalar(Kind::kFloat);
    case kFloat3:
    case kFloat4:
      return DeclaredType::Vector(scalar(Kind::kFloat), shape == kFloat3 ? 3 : 4);
    case kFloatArray2:
    case kFloatArray4:
      return DeclaredType::Array(scalar(Kind::kFloat), shape == kFloatArray2 ? 2 : 4);
  }
  return declared;
}

Semantic Semantic::Parse(llvm::StringRef text) {
  Semantic semantic = {text, text.rtrim("0123456789")};
  if (text.drop_front(semantic.name.size()).getAsInteger(10, semantic.index)) semantic.index = 0;
  return semantic;
}

std::string Semantic::ToString() const {
  return index == 0 ? text.str() : name.str() + std::to_string(index);
}

const SystemValue* FindSystemValue(const Semantic& semantic, Point point) {
  if (!semantic.name.starts_with_insensitive("SV_")) {
    return (kUserSemantic.located_at & point) != 0 ? &kUserSemantic : nullptr;
  }
  for (const SystemValue& row : kSystemValues) {
    if (((row.built_in_at | row.located_at) & point) != 0 && semantic.Is(row.name)) return &row;
  }
  return nullptr;
}

const SystemValue* FindNamedBuiltIn(llvm::StringRef name) {
  for (const SystemValue& row : kNamedBuiltIns) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace weft::entry_points
