// Wave and quad operations, as SPIR-V's non-uniform group instructions on the subgroup.

#include <string>

#include "llvm/IR/IntrinsicsSPIRV.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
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

// The row names the instruction on integers; that on floats has an F for its first letter.
template <GroupOperation kOperation>
Value* Combine(Expansion& e) {
  std::string name(e.instruction());
  if (e.result()->isFPOrFPVectorTy()) name[std::string_view("OpGroupNonUniform").size()] = 'F';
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

constexpr Spelling Wave(std::string_view instruction, Expander expand = InSubgroup,
                        std::string_view types = {}) {
  return Adapt(instruction, expand, types, Effect::kConvergent);
}
constexpr Spelling Reduce(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::Reduce>, "n:=");
}
constexpr Spelling Prefix(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::ExclusiveScan>, "n:=");
}
constexpr Spelling MultiPrefix(std::string_view instruction) {
  return Wave(instruction, Combine<GroupOperation::PartitionedExclusiveScanNV>, "n:=i");
}

constexpr std::string_view kCount = "OpGroupNonUniformBallotBitCount";

constexpr TargetRow kRows[] = {
    {"wave_lane_index", {"BuiltIn.SubgroupLocalInvocationId"}},
    {"wave_lane_count", {"BuiltIn.SubgroupSize"}, Intrinsic::spv_wave_get_lane_count},
    {"wave_index", {"BuiltIn.SubgroupId"}, Intrinsic::spv_subgroup_id},
    {"wave_count", {"BuiltIn.NumSubgroups"}, Intrinsic::spv_num_subgroups},
    {{}, {"BuiltIn.SubgroupLocalInvocationId"}, Intrinsic::spv_subgroup_local_invocation_id},
    {{}, {"BuiltIn.SubgroupSize"}, Intrinsic::spv_subgroup_size},

    {"wave_is_first_lane", Wave("OpGroupNonUniformElect"), Intrinsic::spv_wave_is_first_lane},
    {"wave_all", Wave("OpGroupNonUniformAll"), Intrinsic::spv_wave_all},
    {"wave_any", Wave("OpGroupNonUniformAny"), Intrinsic::spv_wave_any},
    {"wave_ballot", Wave("OpGroupNonUniformBallot"), Intrinsic::spv_wave_ballot},
    {"wave_all_equal", Wave("OpGroupNonUniformAllEqual", AllEqual, "i:~n")},
    {"wave_match", {"OpGroupNonUniformPartitionNV", Effect::kConvergent}},
    {"wave_read_lane", Wave("OpGroupNonUniformShuffle"), Intrinsic::spv_wave_readlane},
    {"wave_read_first", Wave("OpGroupNonUniformBroadcastFirst")},

    {"wave_count_bits", Wave(kCount, CountBits<GroupOperation::Reduce>, "w:b"),
     Intrinsic::spv_wave_active_countbits},
    {"wave_fsum", Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {"wave_ssum", Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {"wave_usum", Reduce("OpGroupNonUniformIAdd"), Intrinsic::spv_wave_reduce_sum},
    {"wave_product", Reduce("OpGroupNonUniformIMul")},
    {"wave_fmin", Reduce("OpGroupNonUniformSMin"), Intrinsic::spv_wave_reduce_min},
    {"wave_smin", Reduce("OpGroupNonUniformSMin"), Intrinsic::spv_wave_reduce_min},
    {"wave_umin", Reduce("OpGroupNonUniformUMin"), Intrinsic::spv_wave_reduce_umin},
    {"wave_fmax", Reduce("OpGroupNonUniformSMax"), Intrinsic::spv_wave_reduce_max},
    {"wave_smax", Reduce("OpGroupNonUniformSMax"), Intrinsic::spv_wave_reduce_max},
    {"wave_umax", Reduce("OpGroupNonUniformUMax"), Intrinsic::spv_wave_reduce_umax},
    {"wave_and", Reduce("OpGroupNonUniformBitwiseAnd")},
    {"wave_or", Reduce("OpGroupNonUniformBitwiseOr")},
    {"wave_xor", Reduce("OpGroupNonUniformBitwiseXor")},

    {"wave_prefix_count_bits", Wave(kCount, CountBits<GroupOperation::ExclusiveScan>, "w:b")},
    {"wave_prefix_sum", Prefix("OpGroupNonUniformIAdd")},
    {"wave_prefix_product", Prefix("OpGroupNonUniformIMul")},

    {"wave_multi_prefix_count_bits",
     Wave(kCount, CountBits<GroupOperation::ExclusiveScan>, "w:bi")},
    {"wave_multi_prefix_sum", MultiPrefix("OpGroupNonUniformIAdd")},
    {"wave_multi_prefix_product", MultiPrefix("OpGroupNonUniformIMul")},
    {"wave_multi_prefix_and", MultiPrefix("OpGroupNonUniformBitwiseAnd")},
    {"wave_multi_prefix_or", MultiPrefix("OpGroupNonUniformBitwiseOr")},
    {"wave_multi_prefix_xor", MultiPrefix("OpGroupNonUniformBitwiseXor")},

    {"quad_read_lane", Wave("OpGroupNonUniformQuadBroadcast")},
    {"quad_swap", Wave("OpGroupNonUniformQuadSwap")},
    {"quad_all", Wave("OpGroupNonUniformQuadAllKHR", QuadVote<llvm::Instruction::And>, "b:b")},
    {"quad_any", Wave("OpGroupNonUniformQuadAnyKHR", QuadVote<llvm::Instruction::Or>, "b:b")},
};

}  // namespace

std::span<const TargetRow> WaveRows() { return kRows; }

}  // namespace weft::vulkan
