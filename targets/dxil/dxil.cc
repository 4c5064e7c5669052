#include "targets/dxil/dxil.h"

#include "llvm/IR/IntrinsicsDirectX.h"
#include "targets/expansion.h"

namespace weft {
namespace {

using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

// These operations and their intrinsics differ in operands or result.

Value* Abs(Expansion& e) {
  return e.ir().CreateBinaryIntrinsic(Intrinsic::abs, e[0], e.ir().getFalse());
}

Value* CountBits(Expansion& e) {
  return e.ir().CreateZExtOrTrunc(e.ir().CreateUnaryIntrinsic(Intrinsic::ctpop, e[0]), e.result());
}

// DXIL counts from the highest bit, and HLSL from the lowest.
template <Intrinsic::ID kIntrinsic>
Value* HighestBit(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* from_top = ir.CreateIntrinsic(kIntrinsic, e[0]->getType(), e[0], nullptr);
  Value* top =
      llvm::ConstantInt::get(from_top->getType(), e[0]->getType()->getScalarSizeInBits() - 1);
  Value* is_none = ir.CreateIsNeg(from_top);
  return ir.CreateSelect(is_none, from_top, ir.CreateSub(top, from_top));
}

Value* Dot2Add(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  if (!e.result()->isFloatTy() || ComponentCount(e[1]->getType()) != 2) return nullptr;
  llvm::SmallVector<Value*, 5> operands = {e[0]};
  for (unsigned i = 0; i < 4; ++i) {
    operands.push_back(
        ir.CreateFPCast(ir.CreateExtractElement(e[1 + i / 2], i % 2), ir.getHalfTy()));
  }
  return ir.CreateIntrinsic(Intrinsic::dx_dot2add, {}, operands);
}

Value* Discard(Expansion& e) {
  return e.ir().CreateIntrinsic(Intrinsic::dx_discard, {}, {e.ir().getTrue()});
}

constexpr TargetRow Row(std::string_view operation, Intrinsic::ID intrinsic) {
  return {operation, {}, intrinsic};
}

constexpr TargetRow kRows[] = {
    Row("thread_id", Intrinsic::dx_thread_id),
    Row("group_id", Intrinsic::dx_group_id),
    Row("thread_id_in_group", Intrinsic::dx_thread_id_in_group),
    Row("flattened_thread_id_in_group", Intrinsic::dx_flattened_thread_id_in_group),
    Row("non_uniform", Intrinsic::dx_resource_nonuniformindex),
    Row("group_barrier", Intrinsic::dx_group_memory_barrier_with_group_sync),
    Row("ddx_coarse", Intrinsic::dx_ddx_coarse),
    Row("ddy_coarse", Intrinsic::dx_ddy_coarse),
    Row("ddx_fine", Intrinsic::dx_ddx_fine),
    Row("ddy_fine", Intrinsic::dx_ddy_fine),
    Row("ddx", Intrinsic::dx_ddx_coarse),
    Row("ddy", Intrinsic::dx_ddy_coarse),
    {"discard", Expand(Discard, "v:")},

    Row("acos", Intrinsic::acos),
    Row("asin", Intrinsic::asin),
    Row("atan", Intrinsic::atan),
    Row("atan2", Intrinsic::atan2),
    Row("ceil", Intrinsic::ceil),
    Row("cos", Intrinsic::cos),
    Row("cosh", Intrinsic::cosh),
    Row("degrees", Intrinsic::dx_degrees),
    Row("exp", Intrinsic::exp),
    Row("exp2", Intrinsic::exp2),
    Row("fabs", Intrinsic::fabs),
    Row("fclamp", Intrinsic::dx_nclamp),
    Row("floor", Intrinsic::floor),
    Row("fma", Intrinsic::fma),
    Row("fmad", Intrinsic::fmuladd),
    Row("fmax", Intrinsic::maxnum),
    Row("fmin", Intrinsic::minnum),
    Row("frac", Intrinsic::dx_frac),
    Row("frexp", Intrinsic::frexp),
    Row("fsign", Intrinsic::dx_sign),
    Row("isinf", Intrinsic::dx_isinf),
    Row("isnan", Intrinsic::dx_isnan),
    Row("lerp", Intrinsic::dx_lerp),
    Row("log", Intrinsic::log),
    Row("log10", Intrinsic::log10),
    Row("log2", Intrinsic::log2),
    Row("modf", Intrinsic::modf),
    Row("pow", Intrinsic::pow),
    Row("radians", Intrinsic::dx_radians),
    Row("round", Intrinsic::roundeven),
    Row("rsqrt", Intrinsic::dx_rsqrt),
    Row("saturate", Intrinsic::dx_saturate),
    Row("sin", Intrinsic::sin),
    Row("sinh", Intrinsic::sinh),
    Row("sqrt", Intrinsic::sqrt),
    Row("step", Intrinsic::dx_step),
    Row("tan", Intrinsic::tan),
    Row("tanh", Intrinsic::tanh),
    Row("trunc", Intrinsic::trunc),

    {"sabs", Expand(Abs, "i:=")},
    Row("sclamp", Intrinsic::dx_sclamp),
    Row("smad", Intrinsic::dx_imad),
    Row("smax", Intrinsic::smax),
    Row("smin", Intrinsic::smin),
    Row("ssign", Intrinsic::dx_sign),
    Row("uclamp", Intrinsic::dx_uclamp),
    Row("umad", Intrinsic::dx_umad),
    Row("umax", Intrinsic::umax),
    Row("umin", Intrinsic::umin),

    Row("all", Intrinsic::dx_all),
    Row("any", Intrinsic::dx_any),
    Row("cross", Intrinsic::dx_cross),
    Row("normalize", Intrinsic::dx_normalize),
    Row("fdot", Intrinsic::dx_fdot),
    Row("sdot", Intrinsic::dx_sdot),
    Row("udot", Intrinsic::dx_udot),
    {"dot2add", Expand(Dot2Add, "f:=f=")},
    Row("dot4add_i8packed", Intrinsic::dx_dot4add_i8packed),
    Row("dot4add_u8packed", Intrinsic::dx_dot4add_u8packed),

    Row("asdouble", Intrinsic::dx_asdouble),
    Row("f16tof32", Intrinsic::dx_legacyf16tof32),
    {"countbits", Expand(CountBits, "i:~i")},
    Row("reversebits", Intrinsic::bitreverse),
    Row("firstbitlow", Intrinsic::dx_firstbitlow),
    {"sfirstbithigh", Expand(HighestBit<Intrinsic::dx_firstbitshigh>, "i:~i")},
    {"ufirstbithigh", Expand(HighestBit<Intrinsic::dx_firstbituhigh>, "i:~i")},

    Row("wave_lane_index", Intrinsic::dx_wave_getlaneindex),
    Row("wave_lane_count", Intrinsic::dx_wave_get_lane_count),
    Row("wave_is_first_lane", Intrinsic::dx_wave_is_first_lane),
    Row("wave_all", Intrinsic::dx_wave_all),
    Row("wave_any", Intrinsic::dx_wave_any),
    Row("wave_ballot", Intrinsic::dx_wave_ballot),
    Row("wave_read_lane", Intrinsic::dx_wave_readlane),
    Row("wave_count_bits", Intrinsic::dx_wave_active_countbits),
    Row("wave_fsum", Intrinsic::dx_wave_reduce_sum),
    Row("wave_ssum", Intrinsic::dx_wave_reduce_sum),
    Row("wave_usum", Intrinsic::dx_wave_reduce_usum),
    Row("wave_fmin", Intrinsic::dx_wave_reduce_min),
    Row("wave_smin", Intrinsic::dx_wave_reduce_min),
    Row("wave_umin", Intrinsic::dx_wave_reduce_umin),
    Row("wave_fmax", Intrinsic::dx_wave_reduce_max),
    Row("wave_smax", Intrinsic::dx_wave_reduce_max),
    Row("wave_umax", Intrinsic::dx_wave_reduce_umax),
};

}  // namespace

const Target& DxilTarget() {
  static constexpr TargetTable kTables[] = {[] { return std::span<const TargetRow>(kRows); }};
  static constexpr Target kTarget = {"dxil", kTables};
  return kTarget;
}

}  // namespace weft
