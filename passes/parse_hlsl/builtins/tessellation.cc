// The intrinsics that turn a patch's raw edge factors into those that its partitioning allows, and
// derive the inside factors from them. SPIR-V has no instruction for these, so they are arithmetic.

#include <cstdint>
#include <optional>

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"

namespace weft::hlsl {
namespace {

struct Spacing {
  llvm::StringLiteral name;
  double least;
  double most;
  bool is_whole = false;
  bool is_odd = false;
};

constexpr Spacing kSpacings[] = {
    {.name = "integer", .least = 1, .most = 64, .is_whole = true},
    {.name = "fractional_even", .least = 2, .most = 64},
    {.name = "fractional_odd", .least = 1, .most = 63, .is_odd = true},
};

// How several edges give one inside factor. It is a row's variant.
enum Merge : uint8_t { kAverage, kMaximum, kMinimum };

// Arithmetic on scalar factors.
struct Factors {
  static std::optional<Factors> For(const BuiltinCall& call) {
    for (const Spacing& spacing : kSpacings) {
      if (call.builder.Partitioning().equals_insensitive(spacing.name))
        return Factors{call, spacing};
    }
    call.Error("needs a hull shader's [partitioning], and the same in all of a library");
    return std::nullopt;
  }

  llvm::Value* Number(double value) const {
    return llvm::ConstantFP::get(call.ir.getFloatTy(), value);
  }
  llvm::Value* Apply(IrOp operation, llvm::ArrayRef<llvm::Value*> operands) const {
    return call.builder.Operation(operation, call.ir.getFloatTy(), operands);
  }
  llvm::Value* AtLeast(llvm::Value* x, double least) const {
    return Apply(IrOp::kFmax, {x, Number(least)});
  }
  llvm::Value* AtMost(llvm::Value* x, double most) const {
    return Apply(IrOp::kFmin, {x, Number(most)});
  }
  llvm::Value* Clamp(llvm::Value* x) const {
    return AtMost(AtLeast(x, spacing.least), spacing.most);
  }
  llvm::Value* Round(llvm::Value* x) const { return spacing.is_whole ? Apply(IrOp::kCeil, x) : x; }

  llvm::Value* Merged(llvm::ArrayRef<llvm::Value*> edges, int32_t merge) const {
    llvm::Value* result = edges.front();
    for (llvm::Value* edge : edges.drop_front()) {
      result = merge == kAverage
                   ? call.ir.CreateFAdd(result, edge)
                   : Apply(merge == kMaximum ? IrOp::kFmax : IrOp::kFmin, {result, edge});
    }
    if (merge != kAverage) return result;
    return call.ir.CreateFMul(result, Number(1.0 / static_cast<double>(edges.size())));
  }

  // An odd spacing has no inside below 3. A factor that falls short takes `other`, up to that.
  llvm::Value* Raise(llvm::Value* x, llvm::Value* other) const {
    llvm::Value* is_small = call.ir.CreateFCmpOLT(x, Number(3));
    return call.ir.CreateSelect(is_small, AtMost(other, 3), x);
  }

  const BuiltinCall& call;
  const Spacing& spacing;
};

llvm::Value* EmitIsoline(const BuiltinCall& call) {
  const std::optional<Factors> factors = Factors::For(call);
  for (size_t i = 0; factors && i < 2; ++i) {
    call.ir.CreateStore(factors->Round(factors->Clamp(call[i])), call[i + 2]);
  }
  return nullptr;
}

// Each component of the scale is an axis of the inside, and has its share of the edges.
llvm::Value* EmitPatch(const BuiltinCall& call) {
  const std::optional<Factors> factors = Factors::For(call);
  if (!factors) return nullptr;
  ValueBuilder& builder = call.builder;
  llvm::SmallVector<llvm::Value*, 4> edges;
  llvm::SmallVector<llvm::Value*, 4> rounded;
  for (unsigned i = 0; i < call.arguments[0].type->columns; ++i) {
    llvm::Value* raw = builder.Swizzle(call[0], static_cast<int>(i));
    edges.push_back(factors->AtLeast(raw, 1));
    rounded.push_back(factors->Round(factors->Clamp(raw)));
  }
  call.ir.CreateStore(builder.Gather(rounded), call[2]);

  const size_t axes = call.arguments[1].type->columns;
  const size_t share = edges.size() / axes;
  llvm::SmallVector<llvm::Value*, 2> inside;
  for (size_t axis = 0; axis < axes; ++axis) {
    const auto own = llvm::ArrayRef(edges).slice(axis * share, share);
    llvm::Value* scale = builder.Swizzle(call[1], static_cast<int>(axis));
    scale = factors->AtMost(factors->AtLeast(scale, 0), 1);
    llvm::Value* factor =
        factors->Clamp(call.ir.CreateFMul(factors->Merged(own, call.variant()), scale));
    if (factors->spacing.is_odd) {
      const Merge unscaled = call.variant() == kMaximum ? kMaximum : kAverage;
      factor = factors->Raise(factor, factors->Merged(own, unscaled));
    }
    inside.push_back(factor);
  }
  if (factors->spacing.is_odd && axes == 2) {
    llvm::Value* larger = factors->Merged(inside, kMaximum);
    for (llvm::Value*& factor : inside) factor = factors->Raise(factor, larger);
  }
  inside.resize(call.signature.parameters[4].type->columns, inside.front());
  call.ir.CreateStore(builder.Gather(inside), call[4]);
  for (llvm::Value*& factor : inside) factor = factors->Round(factor);
  call.ir.CreateStore(builder.Gather(inside), call[3]);
  return nullptr;
}

constexpr Lowering Patch(Merge merge) { return {.emit = EmitPatch, .variant = merge}; }

constexpr Form kTriangle = "void (float3, float, out float3, out float, out float)";
constexpr Form kQuad = "void (float4, float, out float4, out float2, out float2)";
constexpr Form kQuadByAxis = "void (float4, float2, out float4, out float2, out float2)";

constexpr auto kRows = SortedByName({
    {"ProcessIsolineTessFactors", "void (float, float, out float, out float)", {EmitIsoline}},
    {"ProcessTriTessFactorsAvg", kTriangle, Patch(kAverage)},
    {"ProcessTriTessFactorsMax", kTriangle, Patch(kMaximum)},
    {"ProcessTriTessFactorsMin", kTriangle, Patch(kMinimum)},
    {"ProcessQuadTessFactorsAvg", kQuad, Patch(kAverage)},
    {"ProcessQuadTessFactorsMax", kQuad, Patch(kMaximum)},
    {"ProcessQuadTessFactorsMin", kQuad, Patch(kMinimum)},
    {"Process2DQuadTessFactorsAvg", kQuadByAxis, Patch(kAverage)},
    {"Process2DQuadTessFactorsMax", kQuadByAxis, Patch(kMaximum)},
    {"Process2DQuadTessFactorsMin", kQuadByAxis, Patch(kMinimum)},
});

}  // namespace

BuiltinTable TessellationBuiltins() { return kRows; }

}  // namespace weft::hlsl
