// Wave and quad operations, as SPIR-V's non-uniform group instructions on the subgroup.

#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/vulkan/models.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::Value;
using spv::GroupOperation;
namespace Intrinsic = llvm::Intrinsic;

Value* Scope(Expansion& e) { return e.Word(spv::Scope::Subgroup); }

Value* InSubgroup(Expansion& e) {
  auto operands = e.operands();
  operands.insert(operands.begin(), Scope(e));
  return e.Emit(operands);
}

// Where a ray tracing call may move the invocation to another wave, the value is read each time.
template <spv::BuiltIn kBuiltIn>
Value* OfLane(Expansion& e) {
  return e.Emit(e.instruction(), e.result(), {},
                MayBeVolatile(e.unit(), kBuiltIn) ? Effect::kReads : Effect::kPure);
}

// A row names the instruction on integers, since LLVM has one intrinsic for both.
constexpr std::pair<std::string_view, std::string_view> kOnFloats[] = {
    {"OpGroupNonUniformIAdd", "OpGroupNonUniformFAdd"},
    {"OpGroupNonUniformIMul", "OpGroupNonUniformFMul"},
    {"OpGroupNonUniformSMin", "OpGroupNonUniformFMin"},
    {"OpGroupNonUniformSMax", "OpGroupNonUniformFMax"},
};

template <GroupOperation kOperation>
Value* Combine(Expansion& e) {
  std::string_view name = e.instruction();
  if (e.result()->isFPOrFPVectorTy()) {
    const auto* row = llvm::find_if(kOnFloats, [&](const auto& it) { return it.first == name; });
    if (row == std::end(kOnFloats)) return nullptr;
    name = row->second;
  }
  auto operands = e.operands();
  operands.insert(operands.begin(), {Scope(e), e.Word(kOperation)});
  return e.Emit(name, e.result(), operands);
}

// With a second operand, only the lanes in that mask count.
template <GroupOperation kOperation>
Value* CountBits(Expansion& e) {
  llvm::Type* mask = llvm::FixedVectorType::get(e.ir().getInt32Ty(), 4);
  Value* ballot = e.Emit("OpGroupNonUniformBallot", mask, {Scope(e), e[0]});
  if (e.call().arg_size() == 2) {
    if (e[1]->getType() != mask) return nullptr;
    ballot = e.ir().CreateAnd(ballot, e[1]);
  }
  return e.Emit({Scope(e), e.Word(kOperation), ballot});
}

Value* AllEqual(Expansion& e) {
  return e.ByComponent([&](Expansion::Operands x) {
    return e.Emit(e.instruction(), e.ir().getInt1Ty(), {Scope(e), x[0]});
  });
}

template <llvm::Instruction::BinaryOps kJoin>
Value* QuadVote(Expansion& e) {
  if (e.unit().AllowsExtension("SPV_KHR_quad_control")) return e.Emit(e[0]);
  Value* vote = e[0];
  for (unsigned direction = 0; direction < 2; ++direction) {
    Value* other =
        e.Emit("OpGroupNonUniformQuadSwap", e.result(), {Scope(e), vote, e.Word(direction)});
    vote = e.ir().CreateBinOp(kJoin, vote, other);
  }
  return vote;
}

constexpr Spelling Wave(std::string_view instruction, Expander expand = InSubgroup) {
  return Adapt(instruction, expand, Effect::kConvergent);
}
constexpr Spelling Reduce(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::Reduce>);
}
constexpr Spelling Prefix(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::ExclusiveScan>);
}
constexpr Spelling MultiPrefix(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::PartitionedExclusiveScanNV>);
}

constexpr Spelling kLaneIndex =
    Adapt("BuiltIn.SubgroupLocalInvocationId", OfLane<spv::BuiltIn::SubgroupLocalInvocationId>);
constexpr Spelling kLaneCount = Adapt("BuiltIn.SubgroupSize", OfLane<spv::BuiltIn::SubgroupSize>);
constexpr std::string_view kCount = "OpGroupNonUniformBallotBitCount";

constexpr TargetRow kRows[] = {
    {IrOp::kWaveLaneIndex, kLaneIndex},
    {IrOp::kWaveLaneCount, kLaneCount, Intrinsic::spv_wave_get_lane_count},
    {IrOp::kWaveIndex, {"BuiltIn.SubgroupId"}, Intrinsic::spv_subgroup_id},
    {IrOp::kWaveCount, {"BuiltIn.NumSubgroups"}, Intrinsic::spv_num_subgroups},
    {{}, kLaneIndex, Intrinsic::spv_subgroup_local_invocation_id},
    {{}, kLaneCount, Intrinsic::spv_subgroup_size},
    {{}, kLaneCount, Intrinsic::spv_subgroup_max_size},

    {IrOp::kWaveIsFirstLane, Wave("OpGroupNonUniformElect"), Intrinsic::spv_wave_is_first_lane},
    {IrOp::kWaveAll, Wave("OpGroupNonUniformAll"), Intrinsic::spv_wave_all},
    {IrOp::kWaveAny, Wave("OpGroupNonUniformAny"), Intrinsic::spv_wave_any},
    {IrOp::kWaveBallot, Wave("OpGroupNonUniformBallot"), Intrinsic::spv_wave_ballot},
    {IrOp::kWaveAllEqual, Wave("OpGroupNonUniformAllEqual", AllEqual)},
    {IrOp::kWaveMatch, {"OpGroupNonUniformPartitionNV", Effect::kConvergent}},
    {IrOp::kWaveReadLane, Wave("OpGroupNonUniformShuffle"), Intrinsic::spv_wave_readlane},
    {IrOp::kWaveReadFirst, Wave("OpGroupNonUniformBroadcastFirst")},

    {IrOp::kWaveCountBits, Wave(kCount, CountBits<GroupOperation::Reduce>),
     Intrinsic::spv_wave_active_countbits},
    {IrOp::kWaveFsum, Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {IrOp::kWaveSsum, Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {IrOp::kWaveUsum, Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {IrOp::kWaveProduct, Reduce("OpGroupNonUniformIMul")},
    {IrOp::kWaveFmin, Reduce("OpGroupNonUniformSMin"), Intrinsic::spv_wave_reduce_min},
    {IrOp::kWaveSmin, Reduce("OpGroupNonUniformSMin"), Intrinsic::spv_wave_reduce_min},
    {IrOp::kWaveUmin, Reduce("OpGroupNonUniformUMin"), Intrinsic::spv_wave_reduce_umin},
    {IrOp::kWaveFmax, Reduce("OpGroupNonUniformSMax"), Intrinsic::spv_wave_reduce_max},
    {IrOp::kWaveSmax, Reduce("OpGroupNonUniformSMax"), Intrinsic::spv_wave_reduce_max},
    {IrOp::kWaveUmax, Reduce("OpGroupNonUniformUMax"), Intrinsic::spv_wave_reduce_umax},
    {IrOp::kWaveAnd, Reduce("OpGroupNonUniformBitwiseAnd")},
    {IrOp::kWaveOr, Reduce("OpGroupNonUniformBitwiseOr")},
    {IrOp::kWaveXor, Reduce("OpGroupNonUniformBitwiseXor")},

    {IrOp::kWavePrefixCountBits, Wave(kCount, CountBits<GroupOperation::ExclusiveScan>)},
    {IrOp::kWavePrefixSum, Prefix("OpGroupNonUniformIAdd")},
    {IrOp::kWavePrefixProduct, Prefix("OpGroupNonUniformIMul")},

    {IrOp::kWaveMultiPrefixCountBits, Wave(kCount, CountBits<GroupOperation::ExclusiveScan>)},
    {IrOp::kWaveMultiPrefixSum, MultiPrefix("OpGroupNonUniformIAdd")},
    {IrOp::kWaveMultiPrefixProduct, MultiPrefix("OpGroupNonUniformIMul")},
    {IrOp::kWaveMultiPrefixAnd, MultiPrefix("OpGroupNonUniformBitwiseAnd")},
    {IrOp::kWaveMultiPrefixOr, MultiPrefix("OpGroupNonUniformBitwiseOr")},
    {IrOp::kWaveMultiPrefixXor, MultiPrefix("OpGroupNonUniformBitwiseXor")},

    {IrOp::kQuadReadLane, Wave("OpGroupNonUniformQuadBroadcast")},
    {IrOp::kQuadSwap, Wave("OpGroupNonUniformQuadSwap")},
    {IrOp::kQuadAll, Wave("OpGroupNonUniformQuadAllKHR", QuadVote<llvm::Instruction::And>)},
    {IrOp::kQuadAny, Wave("OpGroupNonUniformQuadAnyKHR", QuadVote<llvm::Instruction::Or>)},
};

}  // namespace

std::span<const TargetRow> WaveRows() { return kRows; }

}  // namespace weft::vulkan
