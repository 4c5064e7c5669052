// Arithmetic, geometry and matrices. HLSL's min, max, clamp and saturate return the operand that is
// no NaN, so they are the N forms of GLSL.std.450 unless -ffinite-math-only promises there is none.

#include <numbers>

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "targets/expansion.h"
#include "targets/portable.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::ConstantFP;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Value* Number(Expansion& e, double value) { return ConstantFP::get(e.result(), value); }

Value* NanAware(Expansion& e, Expansion::Operands operands) {
  std::string name(e.instruction());
  if (e.unit().options.finite_math_only) name[name.find('N')] = 'F';
  return e.Emit(name, e.result(), operands);
}

Value* Extreme(Expansion& e) { return NanAware(e, e.operands()); }
Value* Saturate(Expansion& e) { return NanAware(e, {e[0], Number(e, 0), Number(e, 1)}); }

// llvm.minimum and llvm.maximum return the NaN instead.
Value* ExtremeOrNan(Expansion& e) {
  llvm::Type* truth = e.result()->getWithNewType(e.ir().getInt1Ty());
  Value* value = e.Emit(e.operands());
  for (Value* operand : e.operands()) {
    value = e.ir().CreateSelect(e.Pure("OpIsNan", truth, operand), operand, value);
  }
  return value;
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

// OpAll and OpAny take only vectors of bool.
Value* Vote(Expansion& e) {
  Value* zero = llvm::Constant::getNullValue(e[0]->getType());
  Value* truth = e[0];
  if (zero->getType()->isFPOrFPVectorTy()) {
    truth = e.ir().CreateFCmpUNE(truth, zero);
  } else if (zero->getType()->getScalarSizeInBits() > 1) {
    truth = e.ir().CreateICmpNE(truth, zero);
  }
  if (ComponentCount(truth->getType()) > 1) return e.Emit(truth);
  return truth->getType()->isVectorTy() ? e.ir().CreateExtractElement(truth, uint64_t{0}) : truth;
}

Value* IntegerDot(Expansion& e) {
  Value* products = e.ir().CreateMul(e[0], e[1]);
  if (!products->getType()->isVectorTy()) return products;
  Value* sum = e.ir().CreateExtractElement(products, uint64_t{0});
  for (unsigned i = 1; i < ComponentCount(products->getType()); ++i) {
    sum = e.ir().CreateAdd(sum, e.ir().CreateExtractElement(products, i));
  }
  return sum;
}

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
    {"acos", {"GLSL.Acos"}, Intrinsic::acos},
    {"asin", {"GLSL.Asin"}, Intrinsic::asin},
    {"atan", {"GLSL.Atan"}, Intrinsic::atan},
    {"atan2", {"GLSL.Atan2"}, Intrinsic::atan2},
    {"ceil", {"GLSL.Ceil"}, Intrinsic::ceil},
    {"cos", {"GLSL.Cos"}, Intrinsic::cos},
    {"cosh", {"GLSL.Cosh"}, Intrinsic::cosh},
    {"degrees", {"GLSL.Degrees"}, Intrinsic::spv_degrees},
    {"exp", {"GLSL.Exp"}, Intrinsic::exp},
    {"exp2", {"GLSL.Exp2"}, Intrinsic::exp2},
    {"fabs", {"GLSL.FAbs"}, Intrinsic::fabs},
    {"fclamp", Adapt("GLSL.NClamp", Extreme, "f:==="), Intrinsic::spv_nclamp},
    {"floor", {"GLSL.Floor"}, Intrinsic::floor},
    {"fma", {"GLSL.Fma"}, Intrinsic::fma},
    {"fmad", {"GLSL.Fma"}, Intrinsic::fmuladd},
    {"fmax", Adapt("GLSL.NMax", Extreme, "f:=="), Intrinsic::maxnum},
    {"fmin", Adapt("GLSL.NMin", Extreme, "f:=="), Intrinsic::minnum},
    {"frac", {"GLSL.Fract"}, Intrinsic::spv_frac},
    {"frexp", {"GLSL.FrexpStruct"}, Intrinsic::frexp},
    {"fsign", Expand(Sign, "i:~n"), Intrinsic::spv_sign},
    {"isinf", {"OpIsInf"}, Intrinsic::spv_isinf},
    {"isnan", {"OpIsNan"}, Intrinsic::spv_isnan},
    {"lerp", {"GLSL.FMix"}, Intrinsic::spv_lerp},
    {"log", {"GLSL.Log"}, Intrinsic::log},
    {"log10", Adapt("GLSL.Log2", Log10, "f:="), Intrinsic::log10},
    {"log2", {"GLSL.Log2"}, Intrinsic::log2},
    {"modf", {"GLSL.ModfStruct"}, Intrinsic::modf},
    {"pow", {"GLSL.Pow"}, Intrinsic::pow},
    {"radians", {"GLSL.Radians"}, Intrinsic::spv_radians},
    {"round", {"GLSL.RoundEven"}, Intrinsic::roundeven},
    {"rsqrt", {"GLSL.InverseSqrt"}, Intrinsic::spv_rsqrt},
    {"saturate", Adapt("GLSL.NClamp", Saturate, "f:="), Intrinsic::spv_saturate},
    {"sin", {"GLSL.Sin"}, Intrinsic::sin},
    {"sinh", {"GLSL.Sinh"}, Intrinsic::sinh},
    {"smoothstep", {"GLSL.SmoothStep"}, Intrinsic::spv_smoothstep},
    {"sqrt", {"GLSL.Sqrt"}, Intrinsic::sqrt},
    {"step", {"GLSL.Step"}, Intrinsic::spv_step},
    {"tan", {"GLSL.Tan"}, Intrinsic::tan},
    {"tanh", {"GLSL.Tanh"}, Intrinsic::tanh},
    {"trunc", {"GLSL.Trunc"}, Intrinsic::trunc},

    {"sabs", {"GLSL.SAbs"}},
    {"sclamp", {"GLSL.SClamp"}, Intrinsic::spv_sclamp},
    {"smad", Expand(IntegerMad, "i:===")},
    {"smax", {"GLSL.SMax"}, Intrinsic::smax},
    {"smin", {"GLSL.SMin"}, Intrinsic::smin},
    {"ssign", Expand(Sign, "i:~n"), Intrinsic::spv_sign},
    {"uclamp", {"GLSL.UClamp"}, Intrinsic::spv_uclamp},
    {"umad", Expand(IntegerMad, "i:===")},
    {"umax", {"GLSL.UMax"}, Intrinsic::umax},
    {"umin", {"GLSL.UMin"}, Intrinsic::umin},

    {"all", Adapt("OpAll", Vote, "b:n"), Intrinsic::spv_all},
    {"any", Adapt("OpAny", Vote, "b:n"), Intrinsic::spv_any},
    {"cross", {"GLSL.Cross"}, Intrinsic::spv_cross},
    {"distance", {"GLSL.Distance"}, Intrinsic::spv_distance},
    {"dot2add", Adapt("OpDot", Dot2Add, "f:=f=")},
    {"faceforward", {"GLSL.FaceForward"}, Intrinsic::spv_faceforward},
    {"fdot", {"OpDot"}, Intrinsic::spv_fdot},
    {"length", {"GLSL.Length"}, Intrinsic::spv_length},
    {"normalize", {"GLSL.Normalize"}, Intrinsic::spv_normalize},
    {"reflect", {"GLSL.Reflect"}, Intrinsic::spv_reflect},
    {"refract", {"GLSL.Refract"}, Intrinsic::spv_refract},
    {"sdot", Expand(IntegerDot, "i:i="), Intrinsic::spv_sdot},
    {"udot", Expand(IntegerDot, "i:i="), Intrinsic::spv_udot},

    {"determinant", {"GLSL.Determinant"}},
    {"mul", Expand(MatrixProduct, "*:**")},
    {"scale_matrix", {"OpMatrixTimesScalar"}},
    {"transpose", {"OpTranspose"}},

    {{}, Adapt("GLSL.SAbs", ExpandFirstOperand, {}), Intrinsic::abs},
    {{}, Adapt("GLSL.Exp2", Exp10, {}), Intrinsic::exp10},
    {{}, {"GLSL.Ldexp"}, Intrinsic::ldexp},
    {{}, Adapt("GLSL.FMax", ExtremeOrNan, {}), Intrinsic::maximum},
    {{}, {"GLSL.NMax"}, Intrinsic::maximumnum},
    {{}, Adapt("GLSL.FMin", ExtremeOrNan, {}), Intrinsic::minimum},
    {{}, {"GLSL.NMin"}, Intrinsic::minimumnum},
    {{}, {"GLSL.RoundEven"}, Intrinsic::nearbyint},
    {{}, Adapt("GLSL.Pow", IntegerPower, {}), Intrinsic::powi},
    {{}, {"GLSL.RoundEven"}, Intrinsic::rint},
    {{}, Adapt("GLSL.Trunc", RoundAway, {}), Intrinsic::round},
    {{}, Expand(SineAndCosine, {}), Intrinsic::sincos},
};

}  // namespace

std::span<const TargetRow> ArithmeticRows() { return kRows; }

}  // namespace weft::vulkan
