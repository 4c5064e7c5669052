// The functions of work-groups and sub-groups. Those that every work-item of the group must reach
// are OpGroup instructions, and the others OpGroupNonUniform.

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::GroupOperation;
using spv::Op;
using spv::Scope;

// The opcodes of one operation, on signed integers, unsigned ones and floats.
struct Typed {
  Op on_signed, on_unsigned = on_signed, on_float = Op::OpNop;
};

struct Arithmetic {
  char name[12];
  Typed uniform, non_uniform;
  bool is_logical = false;
};

constexpr Arithmetic kArithmetic[] = {
    {"add",
     {Op::OpGroupIAdd, Op::OpGroupIAdd, Op::OpGroupFAdd},
     {Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformFAdd}},
    {"mul",
     {Op::OpGroupIMulKHR, Op::OpGroupIMulKHR, Op::OpGroupFMulKHR},
     {Op::OpGroupNonUniformIMul, Op::OpGroupNonUniformIMul, Op::OpGroupNonUniformFMul}},
    {"min",
     {Op::OpGroupSMin, Op::OpGroupUMin, Op::OpGroupFMin},
     {Op::OpGroupNonUniformSMin, Op::OpGroupNonUniformUMin, Op::OpGroupNonUniformFMin}},
    {"max",
     {Op::OpGroupSMax, Op::OpGroupUMax, Op::OpGroupFMax},
     {Op::OpGroupNonUniformSMax, Op::OpGroupNonUniformUMax, Op::OpGroupNonUniformFMax}},
    {"and", {Op::OpGroupBitwiseAndKHR}, {Op::OpGroupNonUniformBitwiseAnd}},
    {"or", {Op::OpGroupBitwiseOrKHR}, {Op::OpGroupNonUniformBitwiseOr}},
    {"xor", {Op::OpGroupBitwiseXorKHR}, {Op::OpGroupNonUniformBitwiseXor}},
    {"logical_and", {Op::OpGroupLogicalAndKHR}, {Op::OpGroupNonUniformLogicalAnd}, true},
    {"logical_or", {Op::OpGroupLogicalOrKHR}, {Op::OpGroupNonUniformLogicalOr}, true},
    {"logical_xor", {Op::OpGroupLogicalXorKHR}, {Op::OpGroupNonUniformLogicalXor}, true},
};

std::optional<GroupOperation> TakeOperation(llvm::StringRef& name) {
  if (name.consume_front("reduce_")) return GroupOperation::Reduce;
  if (name.consume_front("scan_inclusive_")) return GroupOperation::InclusiveScan;
  if (name.consume_front("scan_exclusive_")) return GroupOperation::ExclusiveScan;
  if (name.consume_front("clustered_reduce_")) return GroupOperation::ClusteredReduce;
  return std::nullopt;
}

// The name ends with a group operation and an arithmetic one, as in `scan_inclusive_max`.
Value* Combine(Call& call) {
  llvm::StringRef name = call.ending();
  bool is_uniform = !name.consume_front("non_uniform_");
  const std::optional<GroupOperation> operation = TakeOperation(name);
  const auto* row = llvm::find_if(kArithmetic, [&](const auto& it) { return name == it.name; });
  if (!operation || row == std::end(kArithmetic)) return call.Refuse();
  const bool is_clustered = operation == GroupOperation::ClusteredReduce;
  if (!HasTypes(call.expansion().call(), is_clustered ? "n:=w" : "n:=")) return nullptr;
  is_uniform &= !is_clustered;

  const Typed& typed = is_uniform ? row->uniform : row->non_uniform;
  const Op opcode = call.result()->isFPOrFPVectorTy() ? typed.on_float
                    : call.IsUnsigned(0)              ? typed.on_unsigned
                                                      : typed.on_signed;
  if (opcode == Op::OpNop) return nullptr;
  Value* value = row->is_logical ? call.ir().CreateIsNotNull(call[0]) : call[0];
  llvm::SmallVector<Value*, 4> operands = {call.Word(call.code<Scope>()), call.Word(*operation),
                                           value};
  if (is_clustered) operands.push_back(call[1]);
  Value* result = call.Emit(opcode, value->getType(), operands);
  return row->is_logical ? call.Truth(result) : result;
}

Value* Scoped(Call& call, Scope scope, llvm::Type* type, Call::Operands operands) {
  llvm::SmallVector<Value*, 4> all = {call.Word(scope)};
  llvm::append_range(all, operands);
  return call.Emit(call.code(), type, all);
}

Value* OfLanes(Call& call) { return Scoped(call, Scope::Subgroup, call.result(), call.operands()); }

// The instruction gives a bool, and the function an int.
Value* Test(Call& call) {
  return call.Truth(Scoped(call, Scope::Subgroup, call.ir().getInt1Ty(), call.operands()));
}

template <Scope kScope>
Value* Vote(Call& call) {
  llvm::IRBuilder<>& ir = call.ir();
  return call.Truth(Scoped(call, kScope, ir.getInt1Ty(), ir.CreateIsNotNull(call[0])));
}

Value* Ballot(Call& call) {
  return Scoped(call, Scope::Subgroup, call.result(), call.ir().CreateIsNotNull(call[0]));
}

template <GroupOperation kOperation>
Value* CountBits(Call& call) {
  return Scoped(call, Scope::Subgroup, call.result(), {call.Word(kOperation), call[0]});
}

// Two or three local ids are a vector.
Value* BroadcastInWorkGroup(Call& call) {
  Value* id = call[1];
  if (call.size() > 2) {
    if (!id->getType()->isIntegerTy()) return nullptr;
    id = llvm::PoisonValue::get(llvm::FixedVectorType::get(id->getType(), call.size() - 1));
    for (unsigned i = 1; i < call.size(); ++i) {
      if (call[i]->getType() != call[1]->getType()) return nullptr;
      id = call.ir().CreateInsertElement(id, call[i], i - 1);
    }
  }
  return Scoped(call, Scope::Workgroup, call.result(), {call[0], id});
}

Value* ReadBlock(Call& call) {
  if (!call[0]->getType()->isPointerTy()) {
    return call.Emit(Op::OpSubgroupImageBlockReadINTEL, call.result(), call.operands());
  }
  return PointingTo(call.result()->getScalarType(), Direct(call));
}

Value* WriteBlock(Call& call) {
  if (!call[0]->getType()->isPointerTy()) {
    return call.Emit(Op::OpSubgroupImageBlockWriteINTEL, call.result(), call.operands());
  }
  return PointingTo(call[1]->getType()->getScalarType(), Direct(call));
}

constexpr Row kRows[] = {
    {"work_group_all", Vote<Scope::Workgroup>, "i:i", Op::OpGroupAll},
    {"work_group_any", Vote<Scope::Workgroup>, "i:i", Op::OpGroupAny},
    {"work_group_broadcast", BroadcastInWorkGroup, "n:=i.", Op::OpGroupBroadcast},
    {"work_group_*", Combine, "", Scope::Workgroup},

    {"sub_group_all", Vote<Scope::Subgroup>, "i:i", Op::OpGroupAll},
    {"sub_group_any", Vote<Scope::Subgroup>, "i:i", Op::OpGroupAny},
    {"sub_group_broadcast", OfLanes, "n:=i", Op::OpGroupBroadcast},
    {"sub_group_elect", Test, "i:", Op::OpGroupNonUniformElect},
    {"sub_group_non_uniform_all", Vote<Scope::Subgroup>, "i:i", Op::OpGroupNonUniformAll},
    {"sub_group_non_uniform_any", Vote<Scope::Subgroup>, "i:i", Op::OpGroupNonUniformAny},
    {"sub_group_non_uniform_all_equal", Test, "i:n", Op::OpGroupNonUniformAllEqual},
    {"sub_group_non_uniform_broadcast", OfLanes, "n:=i", Op::OpGroupNonUniformBroadcast},
    {"sub_group_broadcast_first", OfLanes, "n:=", Op::OpGroupNonUniformBroadcastFirst},
    {"sub_group_ballot", Ballot, "i:i", Op::OpGroupNonUniformBallot},
    {"sub_group_inverse_ballot", Test, "i:i", Op::OpGroupNonUniformInverseBallot},
    {"sub_group_ballot_bit_extract", Test, "i:ii", Op::OpGroupNonUniformBallotBitExtract},
    {"sub_group_ballot_bit_count", CountBits<GroupOperation::Reduce>, "i:i",
     Op::OpGroupNonUniformBallotBitCount},
    {"sub_group_ballot_inclusive_scan", CountBits<GroupOperation::InclusiveScan>, "i:i",
     Op::OpGroupNonUniformBallotBitCount},
    {"sub_group_ballot_exclusive_scan", CountBits<GroupOperation::ExclusiveScan>, "i:i",
     Op::OpGroupNonUniformBallotBitCount},
    {"sub_group_ballot_find_lsb", OfLanes, "i:i", Op::OpGroupNonUniformBallotFindLSB},
    {"sub_group_ballot_find_msb", OfLanes, "i:i", Op::OpGroupNonUniformBallotFindMSB},
    {"sub_group_shuffle", OfLanes, "n:=i", Op::OpGroupNonUniformShuffle},
    {"sub_group_shuffle_xor", OfLanes, "n:=i", Op::OpGroupNonUniformShuffleXor},
    {"sub_group_shuffle_up", OfLanes, "n:=i", Op::OpGroupNonUniformShuffleUp},
    {"sub_group_shuffle_down", OfLanes, "n:=i", Op::OpGroupNonUniformShuffleDown},
    {"sub_group_rotate", OfLanes, "n:=i", Op::OpGroupNonUniformRotateKHR},
    {"sub_group_clustered_rotate", OfLanes, "n:=ii", Op::OpGroupNonUniformRotateKHR},
    {"sub_group_*", Combine, "", Scope::Subgroup},

    {"intel_sub_group_broadcast", OfLanes, "n:=i", Op::OpGroupBroadcast},
    {"intel_sub_group_shuffle", Direct, "n:=i", Op::OpSubgroupShuffleINTEL},
    {"intel_sub_group_shuffle_xor", Direct, "n:=i", Op::OpSubgroupShuffleXorINTEL},
    {"intel_sub_group_shuffle_up", Direct, "n:==i", Op::OpSubgroupShuffleUpINTEL},
    {"intel_sub_group_shuffle_down", Direct, "n:==i", Op::OpSubgroupShuffleDownINTEL},
    {"intel_sub_group_block_read*", ReadBlock, "i:*.", Op::OpSubgroupBlockReadINTEL},
    {"intel_sub_group_block_write*", WriteBlock, "v:*i.", Op::OpSubgroupBlockWriteINTEL},
    {"intel_sub_group_*", Combine, "", Scope::Subgroup},
};

}  // namespace

std::span<const Row> GroupRows() { return kRows; }

}  // namespace weft::opencl
