// The intrinsics of the pixel, geometry and mesh stages, and those that any stage has for
// debugging.

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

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
      below = call.builder.Operation(IrOp::kAny, ir.getInt1Ty(), below);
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

// DXC's take the samplers of Direct3D 9, and weft has none of those.
constexpr Lowering kLegacySampling = InDxcOnlyFor(
    [](const Type* /*parameter*/, const Type* argument) { return argument->IsNumeric(); },
    Refuse("is from Direct3D 9: use a Texture and a SamplerState"));

constexpr auto kRows = SortedByName({
    {"ddx", "F* (F*)", Each(IrOp::kDdx)},
    {"ddx_coarse", "F* (F*)", Each(IrOp::kDdxCoarse)},
    {"ddx_fine", "F* (F*)", Each(IrOp::kDdxFine)},
    {"ddy", "F* (F*)", Each(IrOp::kDdy)},
    {"ddy_coarse", "F* (F*)", Each(IrOp::kDdyCoarse)},
    {"ddy_fine", "F* (F*)", Each(IrOp::kDdyFine)},
    {"fwidth", "F* (F*)", Each(IrOp::kFwidth)},
    {"clip", "void (F*)", {EmitClip, IrOp::kDiscard}},
    {"IsHelperLane", "bool ()", Direct(IrOp::kIsHelperLane)},
    {"EvaluateAttributeAtSample", "N* (N*, uint)", Each(IrOp::kEvaluateAtSample)},
    {"EvaluateAttributeCentroid", "N* (N*)", Each(IrOp::kEvaluateAtCentroid)},
    {"EvaluateAttributeSnapped", "N* (N*, int2)", Each(IrOp::kEvaluateSnapped)},
    {"GetAttributeAtVertex", "A* (A*, uint)", Each(IrOp::kAttributeAtVertex)},

    {"Append", "void (element)", Direct(IrOp::kStreamAppend), kStream},
    {"RestartStrip", "void ()", Direct(IrOp::kStreamRestart), kStream},
    {"SetMeshOutputCounts", "void (uint, uint)", Direct(IrOp::kSetMeshOutputs)},
    {"DispatchMesh", "void (uint, uint, uint, ref struct)", Direct(IrOp::kDispatchMesh)},

    {"printf", "void (string, ...)", Direct(IrOp::kPrintf)},
    {"DebugBreak", "void ()", Direct(IrOp::kDebugBreak)},

    // These are errors only in a function that is reached.
    {"abort", "void ()", Refuse()},
    {"GetRenderTargetSampleCount", "uint ()", Refuse()},
    {"GetRenderTargetSamplePosition", "float2 (int)", Refuse()},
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
