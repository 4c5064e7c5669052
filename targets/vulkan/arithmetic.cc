// Arithmetic, geometry and matrices. HLSL's min, max, clamp and saturate return the operand that is
// no NaN, so they are the N forms of GLSL.std.450 unless -ffinite-math-only promises there is none.

#include <numbers>

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/operation_table.h"
#include "targets/expansion.h"
#include "targets/portable.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::ConstantFP;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Value* Number(Expansion& e, double value) { return ConstantFP::get(e.result(), value); }

Value* NanAware(Expansion& e, std::string_view finite_form, Expansion::Operands operands) {
  return e.Emit(e.unit().options.finite_math_only ? finite_form : e.instruction(), e.result(),
                operands);
}

Value* Minimum(Expansion& e) { return NanAware(e, "GLSL.FMin", e.operands()); }
Value* Maximum(Expansion& e) { return NanAware(e, "GLSL.FMax", e.operands()); }
Value* Clamp(Expansion& e) { return NanAware(e, "GLSL.FClamp", e.operands()); }
Value* Saturate(Expansion& e) {
  return NanAware(e, "GLSL.FClamp", {e[0], Number(e, 0), Number(e, 1)});
}

Value* Log10(Expansion& e) {
  return e.ir().CreateFMul(e.Emit(e[0]), Number(e, std::numbers::ln2 / std::numbers::ln10));
}

Value* Exp10(Expansion& e) {
  return e.Emit(e.ir().CreateFMul(e[0], Number(e, std::numbers::ln10 / std::numbers::ln2)));
}

Value* Broadcast(Expansion& e, Value* value) {
  if (!e.result()->isVectorTy() || value->getType()->isVectorTy()) return value;
  return e.ir().CreateVectorSplat(ComponentCount(e.result()), value);
}

// Pow is undefined below zero, where an odd power keeps its sign.
Value* IntegerPower(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* exponent = Broadcast(e, e[1]);
  Value* power =
      e.Emit({e.Pure("GLSL.FAbs", e.result(), e[0]), ir.CreateSIToFP(exponent, e.result())});
  Value* is_odd = ir.CreateIsNotNull(ir.CreateAnd(exponent, 1));
  Value* flips = ir.CreateAnd(is_odd, ir.CreateFCmpOLT(e[0], Number(e, 0)));
  power = ir.CreateSelect(flips, ir.CreateFNeg(power), power);
  return ir.CreateSelect(ir.CreateIsNull(exponent), Number(e, 1), power);
}

// GLSL's Round may take halves either way, and llvm.round takes them away from zero.
Value* RoundAway(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* whole = e.Emit(e[0]);
  Value* fraction = e.Pure("GLSL.FAbs", e.result(), ir.CreateFSub(e[0], whole));
  Value* away = ir.CreateFAdd(whole, e.Pure("GLSL.FSign", e.result(), e[0]));
  return ir.CreateSelect(ir.CreateFCmpOGE(fraction, Number(e, 0.5)), away, whole);
}

Value* SineAndCosine(Expansion& e) {
  Value* pair = llvm::PoisonValue::get(e.result());
  pair = e.ir().CreateInsertValue(pair, e.Pure("GLSL.Sin", e[0]->getType(), e[0]), 0);
  return e.ir().CreateInsertValue(pair, e.Pure("GLSL.Cos", e[0]->getType(), e[0]), 1);
}

Value* Sign(Expansion& e) {
  llvm::Type* type = e[0]->getType();
  if (type->isFPOrFPVectorTy()) {
    return e.ir().CreateFPToSI(e.Pure("GLSL.FSign", type, e[0]), e.result());
  }
  return e.ir().CreateSExtOrTrunc(e.Pure("GLSL.SSign", type, e[0]), e.result());
}

Value* IntegerMad(Expansion& e) { return e.ir().CreateAdd(e.ir().CreateMul(e[0], e[1]), e[2]); }

Value* Dot2Add(Expansion& e) {
  if (!e[1]->getType()->isVectorTy() || e.result()->isVectorTy()) return nullptr;
  llvm::Type* wide = e[1]->getType()->getWithNewType(e.result());
  Value* left = e.ir().CreateFPCast(e[1], wide);
  return e.ir().CreateFAdd(e.Emit({left, e.ir().CreateFPCast(e[2], wide)}), e[0]);
}

// SPIR-V sees HLSL's rows as columns, so the factors change places.
Value* MatrixProduct(Expansion& e) {
  const char* name = !e[0]->getType()->isArrayTy()   ? "OpMatrixTimesVector"
                     : !e[1]->getType()->isArrayTy() ? "OpVectorTimesMatrix"
                                                     : "OpMatrixTimesMatrix";
  return e.Emit(name, e.result(), {e[1], e[0]});
}

constexpr TargetRow kRows[] = {
    {IrOp::kAcos, {"GLSL.Acos"}, Intrinsic::acos},
    {IrOp::kAsin, {"GLSL.Asin"}, Intrinsic::asin},
    {IrOp::kAtan, {"GLSL.Atan"}, Intrinsic::atan},
    {IrOp::kAtan2, {"GLSL.Atan2"}, Intrinsic::atan2},
    {IrOp::kCeil, {"GLSL.Ceil"}, Intrinsic::ceil},
    {IrOp::kCos, {"GLSL.Cos"}, Intrinsic::cos},
    {IrOp::kCosh, {"GLSL.Cosh"}, Intrinsic::cosh},
    {IrOp::kDegrees, {"GLSL.Degrees"}, Intrinsic::spv_degrees},
    {IrOp::kExp, {"GLSL.Exp"}, Intrinsic::exp},
    {IrOp::kExp2, {"GLSL.Exp2"}, Intrinsic::exp2},
    {IrOp::kFabs, {"GLSL.FAbs"}, Intrinsic::fabs},
    {IrOp::kFclamp, Adapt("GLSL.NClamp", Clamp), Intrinsic::spv_nclamp},
    {IrOp::kFloor, {"GLSL.Floor"}, Intrinsic::floor},
    {IrOp::kFma, {"GLSL.Fma"}, Intrinsic::fma},
    {IrOp::kFmad, {"GLSL.Fma"}, Intrinsic::fmuladd},
    {IrOp::kFmax, Adapt("GLSL.NMax", Maximum), Intrinsic::maxnum},
    {IrOp::kFmin, Adapt("GLSL.NMin", Minimum), Intrinsic::minnum},
    {IrOp::kFrac, {"GLSL.Fract"}, Intrinsic::spv_frac},
    {IrOp::kFrexp, {"GLSL.FrexpStruct"}, Intrinsic::frexp},
    {IrOp::kFsign, Expand(Sign), Intrinsic::spv_sign},
    {IrOp::kLerp, {"GLSL.FMix"}, Intrinsic::spv_lerp},
    {IrOp::kLog, {"GLSL.Log"}, Intrinsic::log},
    {IrOp::kLog10, Adapt("GLSL.Log2", Log10), Intrinsic::log10},
    {IrOp::kLog2, {"GLSL.Log2"}, Intrinsic::log2},
    {IrOp::kModf, {"GLSL.ModfStruct"}, Intrinsic::modf},
    {IrOp::kPow, {"GLSL.Pow"}, Intrinsic::pow},
    {IrOp::kRadians, {"GLSL.Radians"}, Intrinsic::spv_radians},
    {IrOp::kRound, {"GLSL.RoundEven"}, Intrinsic::roundeven},
    {IrOp::kRsqrt, {"GLSL.InverseSqrt"}, Intrinsic::spv_rsqrt},
    {IrOp::kSaturate, Adapt("GLSL.NClamp", Saturate), Intrinsic::spv_saturate},
    {IrOp::kSin, {"GLSL.Sin"}, Intrinsic::sin},
    {IrOp::kSinh, {"GLSL.Sinh"}, Intrinsic::sinh},
    {IrOp::kSmoothstep, {"GLSL.SmoothStep"}, Intrinsic::spv_smoothstep},
    {IrOp::kSqrt, {"GLSL.Sqrt"}, Intrinsic::sqrt},
    {IrOp::kStep, {"GLSL.Step"}, Intrinsic::spv_step},
    {IrOp::kTan, {"GLSL.Tan"}, Intrinsic::tan},
    {IrOp::kTanh, {"GLSL.Tanh"}, Intrinsic::tanh},
    {IrOp::kTrunc, {"GLSL.Trunc"}, Intrinsic::trunc},

    {IrOp::kSabs, {"GLSL.SAbs"}},
    {IrOp::kSclamp, {"GLSL.SClamp"}, Intrinsic::spv_sclamp},
    {IrOp::kSmad, Expand(IntegerMad)},
    {IrOp::kSmax, {"GLSL.SMax"}, Intrinsic::smax},
    {IrOp::kSmin, {"GLSL.SMin"}, Intrinsic::smin},
    {IrOp::kSsign, Expand(Sign), Intrinsic::spv_sign},
    {IrOp::kUclamp, {"GLSL.UClamp"}, Intrinsic::spv_uclamp},
    {IrOp::kUmad, Expand(IntegerMad)},
    {IrOp::kUmax, {"GLSL.UMax"}, Intrinsic::umax},
    {IrOp::kUmin, {"GLSL.UMin"}, Intrinsic::umin},

    {IrOp::kCross, {"GLSL.Cross"}, Intrinsic::spv_cross},
    {IrOp::kDistance, {"GLSL.Distance"}, Intrinsic::spv_distance},
    {IrOp::kDot2add, Adapt("OpDot", Dot2Add)},
    {IrOp::kFaceforward, {"GLSL.FaceForward"}, Intrinsic::spv_faceforward},
    {IrOp::kLength, {"GLSL.Length"}, Intrinsic::spv_length},
    {IrOp::kNormalize, {"GLSL.Normalize"}, Intrinsic::spv_normalize},
    {IrOp::kReflect, {"GLSL.Reflect"}, Intrinsic::spv_reflect},
    {IrOp::kRefract, {"GLSL.Refract"}, Intrinsic::spv_refract},

    {IrOp::kDeterminant, {"GLSL.Determinant"}},
    {IrOp::kMul, Expand(MatrixProduct)},
    {IrOp::kScaleMatrix, {"OpMatrixTimesScalar"}},
    {IrOp::kTranspose, {"OpTranspose"}},

    {{}, Adapt("GLSL.SAbs", ExpandFirstOperand), Intrinsic::abs},
    {{}, Adapt("GLSL.Exp2", Exp10), Intrinsic::exp10},
    {{}, {"GLSL.Ldexp"}, Intrinsic::ldexp},
    {{}, {"GLSL.RoundEven"}, Intrinsic::nearbyint},
    {{}, Adapt("GLSL.Pow", IntegerPower), Intrinsic::powi},
    {{}, {"GLSL.RoundEven"}, Intrinsic::rint},
    {{}, Adapt("GLSL.Trunc", RoundAway), Intrinsic::round},
    {{}, Expand(SineAndCosine), Intrinsic::sincos},
};

}  // namespace

std::span<const TargetRow> ArithmeticRows() { return kRows; }

}  // namespace weft::vulkan
