#include "targets/dxil/dxil.h"

#include "llvm/IR/IntrinsicsDirectX.h"
#include "pipeline/ir/operation_table.h"
#include "targets/dxil/tables.h"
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

bool IsAtomicWord(const llvm::Type* type) { return type->isIntegerTy(32) || type->isIntegerTy(64); }

// HLSL's atomics order nothing but themselves.
constexpr llvm::AtomicOrdering kRelaxed = llvm::AtomicOrdering::Monotonic;

template <llvm::AtomicRMWInst::BinOp kOperation>
Value* Atomic(Expansion& e) {
  const bool swaps_float = kOperation == llvm::AtomicRMWInst::Xchg && e[1]->getType()->isFloatTy();
  if (!swaps_float && !IsAtomicWord(e[1]->getType())) return nullptr;
  return e.ir().CreateAtomicRMW(kOperation, e[0], e[1], {}, kRelaxed);
}

Value* CompareExchange(Expansion& e) {
  if (!IsAtomicWord(e[1]->getType())) return nullptr;
  return e.ir().CreateExtractValue(
      e.ir().CreateAtomicCmpXchg(e[0], e[1], e[2], {}, kRelaxed, kRelaxed), 0);
}

constexpr TargetRow Row(IrOp operation, Intrinsic::ID intrinsic) {
  return {operation, {}, intrinsic};
}

constexpr TargetRow kRows[] = {
    Row(IrOp::kThreadId, Intrinsic::dx_thread_id),
    Row(IrOp::kGroupId, Intrinsic::dx_group_id),
    Row(IrOp::kThreadIdInGroup, Intrinsic::dx_thread_id_in_group),
    Row(IrOp::kFlattenedThreadIdInGroup, Intrinsic::dx_flattened_thread_id_in_group),
    Row(IrOp::kNonUniform, Intrinsic::dx_resource_nonuniformindex),
    Row(IrOp::kGroupBarrier, Intrinsic::dx_group_memory_barrier_with_group_sync),
    Row(IrOp::kDdxCoarse, Intrinsic::dx_ddx_coarse),
    Row(IrOp::kDdyCoarse, Intrinsic::dx_ddy_coarse),
    Row(IrOp::kDdxFine, Intrinsic::dx_ddx_fine),
    Row(IrOp::kDdyFine, Intrinsic::dx_ddy_fine),
    Row(IrOp::kDdx, Intrinsic::dx_ddx_coarse),
    Row(IrOp::kDdy, Intrinsic::dx_ddy_coarse),
    {IrOp::kDiscard, Expand(Discard)},

    Row(IrOp::kAcos, Intrinsic::acos),
    Row(IrOp::kAsin, Intrinsic::asin),
    Row(IrOp::kAtan, Intrinsic::atan),
    Row(IrOp::kAtan2, Intrinsic::atan2),
    Row(IrOp::kCeil, Intrinsic::ceil),
    Row(IrOp::kCos, Intrinsic::cos),
    Row(IrOp::kCosh, Intrinsic::cosh),
    Row(IrOp::kDegrees, Intrinsic::dx_degrees),
    Row(IrOp::kExp, Intrinsic::exp),
    Row(IrOp::kExp2, Intrinsic::exp2),
    Row(IrOp::kFabs, Intrinsic::fabs),
    Row(IrOp::kFclamp, Intrinsic::dx_nclamp),
    Row(IrOp::kFloor, Intrinsic::floor),
    Row(IrOp::kFma, Intrinsic::fma),
    Row(IrOp::kFmad, Intrinsic::fmuladd),
    Row(IrOp::kFmax, Intrinsic::maxnum),
    Row(IrOp::kFmin, Intrinsic::minnum),
    Row(IrOp::kFrac, Intrinsic::dx_frac),
    Row(IrOp::kFrexp, Intrinsic::frexp),
    Row(IrOp::kFsign, Intrinsic::dx_sign),
    Row(IrOp::kIsinf, Intrinsic::dx_isinf),
    Row(IrOp::kIsnan, Intrinsic::dx_isnan),
    Row(IrOp::kLerp, Intrinsic::dx_lerp),
    Row(IrOp::kLog, Intrinsic::log),
    Row(IrOp::kLog10, Intrinsic::log10),
    Row(IrOp::kLog2, Intrinsic::log2),
    Row(IrOp::kModf, Intrinsic::modf),
    Row(IrOp::kPow, Intrinsic::pow),
    Row(IrOp::kRadians, Intrinsic::dx_radians),
    Row(IrOp::kRound, Intrinsic::roundeven),
    Row(IrOp::kRsqrt, Intrinsic::dx_rsqrt),
    Row(IrOp::kSaturate, Intrinsic::dx_saturate),
    Row(IrOp::kSin, Intrinsic::sin),
    Row(IrOp::kSinh, Intrinsic::sinh),
    Row(IrOp::kSqrt, Intrinsic::sqrt),
    Row(IrOp::kStep, Intrinsic::dx_step),
    Row(IrOp::kTan, Intrinsic::tan),
    Row(IrOp::kTanh, Intrinsic::tanh),
    Row(IrOp::kTrunc, Intrinsic::trunc),

    {IrOp::kSabs, Expand(Abs)},
    Row(IrOp::kSclamp, Intrinsic::dx_sclamp),
    Row(IrOp::kSmad, Intrinsic::dx_imad),
    Row(IrOp::kSmax, Intrinsic::smax),
    Row(IrOp::kSmin, Intrinsic::smin),
    Row(IrOp::kSsign, Intrinsic::dx_sign),
    Row(IrOp::kUclamp, Intrinsic::dx_uclamp),
    Row(IrOp::kUmad, Intrinsic::dx_umad),
    Row(IrOp::kUmax, Intrinsic::umax),
    Row(IrOp::kUmin, Intrinsic::umin),

    Row(IrOp::kAll, Intrinsic::dx_all),
    Row(IrOp::kAny, Intrinsic::dx_any),
    Row(IrOp::kCross, Intrinsic::dx_cross),
    Row(IrOp::kNormalize, Intrinsic::dx_normalize),
    Row(IrOp::kFdot, Intrinsic::dx_fdot),
    Row(IrOp::kSdot, Intrinsic::dx_sdot),
    Row(IrOp::kUdot, Intrinsic::dx_udot),
    {IrOp::kDot2add, Expand(Dot2Add)},
    Row(IrOp::kDot4addI8packed, Intrinsic::dx_dot4add_i8packed),
    Row(IrOp::kDot4addU8packed, Intrinsic::dx_dot4add_u8packed),

    Row(IrOp::kAsdouble, Intrinsic::dx_asdouble),
    Row(IrOp::kF16tof32, Intrinsic::dx_legacyf16tof32),
    {IrOp::kCountbits, Expand(CountBits)},
    Row(IrOp::kReversebits, Intrinsic::bitreverse),
    Row(IrOp::kFirstbitlow, Intrinsic::dx_firstbitlow),
    {IrOp::kSfirstbithigh, Expand(HighestBit<Intrinsic::dx_firstbitshigh>)},
    {IrOp::kUfirstbithigh, Expand(HighestBit<Intrinsic::dx_firstbituhigh>)},

    {IrOp::kAtomicAdd, Expand(Atomic<llvm::AtomicRMWInst::Add>)},
    {IrOp::kAtomicAnd, Expand(Atomic<llvm::AtomicRMWInst::And>)},
    {IrOp::kAtomicOr, Expand(Atomic<llvm::AtomicRMWInst::Or>)},
    {IrOp::kAtomicXor, Expand(Atomic<llvm::AtomicRMWInst::Xor>)},
    {IrOp::kAtomicSmin, Expand(Atomic<llvm::AtomicRMWInst::Min>)},
    {IrOp::kAtomicSmax, Expand(Atomic<llvm::AtomicRMWInst::Max>)},
    {IrOp::kAtomicUmin, Expand(Atomic<llvm::AtomicRMWInst::UMin>)},
    {IrOp::kAtomicUmax, Expand(Atomic<llvm::AtomicRMWInst::UMax>)},
    {IrOp::kAtomicExchange, Expand(Atomic<llvm::AtomicRMWInst::Xchg>)},
    {IrOp::kAtomicCompare, Expand(CompareExchange)},

    Row(IrOp::kWaveLaneIndex, Intrinsic::dx_wave_getlaneindex),
    Row(IrOp::kWaveLaneCount, Intrinsic::dx_wave_get_lane_count),
    Row(IrOp::kWaveIsFirstLane, Intrinsic::dx_wave_is_first_lane),
    Row(IrOp::kWaveAll, Intrinsic::dx_wave_all),
    Row(IrOp::kWaveAny, Intrinsic::dx_wave_any),
    Row(IrOp::kWaveBallot, Intrinsic::dx_wave_ballot),
    Row(IrOp::kWaveReadLane, Intrinsic::dx_wave_readlane),
    Row(IrOp::kWaveCountBits, Intrinsic::dx_wave_active_countbits),
    Row(IrOp::kWaveFsum, Intrinsic::dx_wave_reduce_sum),
    Row(IrOp::kWaveSsum, Intrinsic::dx_wave_reduce_sum),
    Row(IrOp::kWaveUsum, Intrinsic::dx_wave_reduce_usum),
    Row(IrOp::kWaveFmin, Intrinsic::dx_wave_reduce_min),
    Row(IrOp::kWaveSmin, Intrinsic::dx_wave_reduce_min),
    Row(IrOp::kWaveUmin, Intrinsic::dx_wave_reduce_umin),
    Row(IrOp::kWaveFmax, Intrinsic::dx_wave_reduce_max),
    Row(IrOp::kWaveSmax, Intrinsic::dx_wave_reduce_max),
    Row(IrOp::kWaveUmax, Intrinsic::dx_wave_reduce_umax),
};

}  // namespace

const TargetTable& DxilTable() {
  static constexpr TargetRows kParts[] = {[] { return std::span<const TargetRow>(kRows); },
                                          dxil::ArithmeticRows};
  static constexpr TargetTable kTable = {kParts};
  return kTable;
}

}  // namespace weft
