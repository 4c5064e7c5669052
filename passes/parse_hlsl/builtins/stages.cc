// The intrinsics of the pixel, geometry and mesh stages, and those that any stage has for
// debugging.

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"

namespace weft::hlsl {
namespace {

llvm::Value* EmitClip(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  llvm::Value* is_outside = nullptr;
  const bool is_matrix = call[0]->getType()->isArrayTy();
  for (unsigned i = 0; i < (is_matrix ? call.arguments[0].type->rows : 1); ++i) {
    llvm::Value* row = is_matrix ? ir.CreateExtractValue(call[0], i) : call[0];
    llvm::Value* below = ir.CreateFCmpOLT(row, llvm::Constant::getNullValue(row->getType()));
    if (row->getType()->isVectorTy())
      below = call.builder.Operation("hlsl.any", ir.getInt1Ty(), below);
    is_outside = is_outside == nullptr ? below : ir.CreateOr(is_outside, below);
  }
  llvm::BasicBlock* before = ir.GetInsertBlock();
  auto* after =
      llvm::BasicBlock::Create(ir.getContext(), "", before->getParent(), before->getNextNode());
  auto* discard = llvm::BasicBlock::Create(ir.getContext(), "", before->getParent(), after);
  ir.CreateCondBr(is_outside, discard, after);
  ir.SetInsertPoint(discard);
  call.Operation(ir.getVoidTy(), {});
  ir.CreateBr(after);
  ir.SetInsertPoint(after);
  return nullptr;
}

llvm::Value* EmitNonUniform(const BuiltinCall& call) {
  return llvm::isa<llvm::Constant>(call[0]) ? call[0] : EmitByRows(call);
}

constexpr Lowering Derivative(std::string_view operation) {
  return Each(operation, Effect::kConvergent);
}

constexpr Lowering kNotBuilt = Refuse("is not supported");
constexpr Lowering kLegacySampling = Refuse("is from Direct3D 9: use a Texture and a SamplerState");

constexpr auto kRows = SortedByName({
    {"ddx", "F* (F*)", Derivative("ddx")},
    {"ddx_coarse", "F* (F*)", Derivative("ddx_coarse")},
    {"ddx_fine", "F* (F*)", Derivative("ddx_fine")},
    {"ddy", "F* (F*)", Derivative("ddy")},
    {"ddy_coarse", "F* (F*)", Derivative("ddy_coarse")},
    {"ddy_fine", "F* (F*)", Derivative("ddy_fine")},
    {"fwidth", "F* (F*)", Derivative("fwidth")},
    {"clip", "void (F*)", {EmitClip, "discard", Effect::kWrites}},
    {"IsHelperLane", "bool ()", Direct("is_helper_lane", Effect::kReads)},
    {"EvaluateAttributeAtSample", "N* (N*, uint)", Each("evaluate_at_sample")},
    {"EvaluateAttributeCentroid", "N* (N*)", Each("evaluate_at_centroid")},
    {"EvaluateAttributeSnapped", "N* (N*, int2)", Each("evaluate_snapped")},
    {"GetAttributeAtVertex", "A* (A*, uint)", Each("attribute_at_vertex")},

    {"Append", "void (element)", Direct("stream_append", Effect::kWrites), kStream},
    {"RestartStrip", "void ()", Direct("stream_restart", Effect::kWrites), kStream},
    {"SetMeshOutputCounts", "void (uint, uint)",
     Direct("set_mesh_outputs", Effect::kConvergentWrites)},
    {"DispatchMesh", "void (uint, uint, uint, ref struct)",
     Direct("dispatch_mesh", Effect::kConvergentWrites)},

    {"NonUniformResourceIndex", "A* (A*)", {EmitNonUniform, "non_uniform"}},
    {"printf", "void (string, ...)", Direct("printf", Effect::kWrites)},
    {"DebugBreak", "void ()", Direct("debug_break", Effect::kWrites)},

    // These are errors only in a function that is reached.
    {"abort", "void ()", Refuse()},
    {"GetRenderTargetSampleCount", "uint ()", Refuse()},
    {"GetRenderTargetSamplePosition", "float2 (int)", Refuse()},
    {"ProcessIsolineTessFactors", "void (...)", kNotBuilt},
    {"Process2DQuadTessFactorsAvg", "void (...)", kNotBuilt},
    {"Process2DQuadTessFactorsMax", "void (...)", kNotBuilt},
    {"Process2DQuadTessFactorsMin", "void (...)", kNotBuilt},
    {"ProcessQuadTessFactorsAvg", "void (...)", kNotBuilt},
    {"ProcessQuadTessFactorsMax", "void (...)", kNotBuilt},
    {"ProcessQuadTessFactorsMin", "void (...)", kNotBuilt},
    {"ProcessTriTessFactorsAvg", "void (...)", kNotBuilt},
    {"ProcessTriTessFactorsMax", "void (...)", kNotBuilt},
    {"ProcessTriTessFactorsMin", "void (...)", kNotBuilt},
    {"tex1D", "float4 (...)", kLegacySampling},
    {"tex1Dbias", "float4 (...)", kLegacySampling},
    {"tex1Dgrad", "float4 (...)", kLegacySampling},
    {"tex1Dlod", "float4 (...)", kLegacySampling},
    {"tex1Dproj", "float4 (...)", kLegacySampling},
    {"tex2D", "float4 (...)", kLegacySampling},
    {"tex2Dbias", "float4 (...)", kLegacySampling},
    {"tex2Dgrad", "float4 (...)", kLegacySampling},
    {"tex2Dlod", "float4 (...)", kLegacySampling},
    {"tex2Dproj", "float4 (...)", kLegacySampling},
    {"tex3D", "float4 (...)", kLegacySampling},
    {"tex3Dbias", "float4 (...)", kLegacySampling},
    {"tex3Dgrad", "float4 (...)", kLegacySampling},
    {"tex3Dlod", "float4 (...)", kLegacySampling},
    {"tex3Dproj", "float4 (...)", kLegacySampling},
    {"texCUBE", "float4 (...)", kLegacySampling},
    {"texCUBEbias", "float4 (...)", kLegacySampling},
    {"texCUBEgrad", "float4 (...)", kLegacySampling},
    {"texCUBElod", "float4 (...)", kLegacySampling},
    {"texCUBEproj", "float4 (...)", kLegacySampling},
});

}  // namespace

BuiltinTable StageBuiltins() { return kRows; }

}  // namespace weft::hlsl
