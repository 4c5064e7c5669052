// The instructions in which a lane sees others: wave and quad operations, and derivatives. Reading
// a lane that is not active gives an undefined value.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "pipeline/execute/sim/machine.h"
#include "pipeline/spirv/grammar.h"

namespace weft::sim {
namespace {

using spv::GroupOperation;

// One instruction, as one of the active lanes sees it.
struct View : Step {
  Row Operand(Thread* other, size_t index) const {
    return Step{machine, *other, at}.Operand(index);
  }
  using Step::Operand;

  const Lanes& lanes;
};

bool HasBit(const Row& ballot, uint64_t lane) {
  return lane < kMaxWave && (ballot.Unsigned(lane / 32) >> lane % 32 & 1) != 0;
}

// Gives the operand `value` as another thread has it, which the operand `choice` has named.
void Read(const View& view, Thread* source, size_t value, size_t choice) {
  if (source) view.Result().Assign(view.Operand(source, value));
  const uint32_t undefined = source ? view.Operand(choice)[0].undefined : view.at.result;
  if (undefined == 0) return;
  for (Cell& cell : view.Result().cells) cell = {.undefined = undefined};
}

void ReadLane(const View& view, uint64_t lane) { Read(view, FindLane(view.lanes, lane), 1, 2); }

// Calls `holds` for each active lane, and gives the ballot.
void Ballot(const View& view, size_t operand, llvm::function_ref<bool(Thread*)> holds) {
  const Row result = view.Result();
  std::ranges::fill(result.cells, Cell{});
  for (Thread* other : view.lanes) {
    Cell& word = result[other->lane / 32];
    word.bits |= uint64_t{holds(other)} << other->lane % 32;
    word.undefined = std::max(word.undefined, view.Operand(other, operand).Undefined());
  }
}

void Vote(const View& view, size_t operand, bool all, bool in_quad,
          llvm::function_ref<bool(Thread*)> holds) {
  Cell result = {all};
  for (Thread* other : view.lanes) {
    if (in_quad && other->lane / 4 != view.thread.lane / 4) continue;
    if (holds(other) != all) result.bits = !all;
    result.undefined = std::max(result.undefined, view.Operand(other, operand).Undefined());
  }
  view.Result()[0] = result;
}

bool AreEqual(const View& view, Thread* other, size_t operand) {
  const Row mine = view.Operand(operand), theirs = view.Operand(other, operand);
  const spirv::Definitions& definitions = view.machine.definitions;
  const bool is_float =
      definitions.Scalar(definitions.TypeOf(view.Word(operand))).opcode == Op::OpTypeFloat;
  return llvm::all_of(llvm::seq(mine.size()), [&](size_t i) {
    return is_float ? mine.Float(i) == theirs.Float(i) : mine.Unsigned(i) == theirs.Unsigned(i);
  });
}

void CountBits(const View& view) {
  const auto operation = static_cast<GroupOperation>(view.Word(1));
  const uint32_t end = operation == GroupOperation::Reduce
                           ? view.machine.wave_size
                           : view.thread.lane + (operation == GroupOperation::InclusiveScan);
  const Row ballot = view.Operand(2);
  const auto count =
      llvm::count_if(llvm::seq(end), [&](uint32_t lane) { return HasBit(ballot, lane); });
  view.Result()[0] = {static_cast<uint64_t>(count), ballot.Undefined()};
}

void FindBit(const View& view, bool lowest) {
  const Row ballot = view.Operand(1);
  Cell result = {.undefined = view.at.result};
  for (uint32_t i = 0; i < view.machine.wave_size; ++i) {
    const uint32_t lane = lowest ? view.machine.wave_size - 1 - i : i;
    if (HasBit(ballot, lane)) result = {lane, ballot.Undefined()};
  }
  view.Result()[0] = result;
}

// The identity of an arithmetic operation if `b` is absent, or else `a` combined with `b`.
uint64_t Combine(Op opcode, uint32_t width, uint64_t a, std::optional<uint64_t> b) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const auto floats = [&](double identity, auto operation) {
    return spirv::FloatBits(
        b ? operation(spirv::FloatValue(a, width), spirv::FloatValue(*b, width)) : identity, width);
  };
  const auto is_less = [&] { return llvm::SignExtend64(a, width) < llvm::SignExtend64(*b, width); };
  const uint64_t ones = llvm::maxUIntN(width);
  switch (opcode) {
    case Op::OpGroupNonUniformIAdd:
      return b ? (a + *b) & ones : 0;
    case Op::OpGroupNonUniformIMul:
      return b ? (a * *b) & ones : 1;
    case Op::OpGroupNonUniformUMin:
      return b ? std::min(a, *b) : ones;
    case Op::OpGroupNonUniformUMax:
      return b ? std::max(a, *b) : 0;
    case Op::OpGroupNonUniformSMin:
      return b ? (is_less() ? a : *b) : ones >> 1;
    case Op::OpGroupNonUniformSMax:
      return b ? (is_less() ? *b : a) : (ones >> 1) + 1;
    case Op::OpGroupNonUniformFAdd:
      return floats(0, [](double x, double y) { return x + y; });
    case Op::OpGroupNonUniformFMul:
      return floats(1, [](double x, double y) { return x * y; });
    case Op::OpGroupNonUniformFMin:
      return floats(kInfinity, [](double x, double y) { return std::fmin(x, y); });
    case Op::OpGroupNonUniformFMax:
      return floats(-kInfinity, [](double x, double y) { return std::fmax(x, y); });
    case Op::OpGroupNonUniformBitwiseAnd:
    case Op::OpGroupNonUniformLogicalAnd:
      return b ? a & *b : ones;
    case Op::OpGroupNonUniformBitwiseOr:
    case Op::OpGroupNonUniformLogicalOr:
      return b ? a | *b : 0;
    default:
      return b ? a ^ *b : 0;
  }
}

bool Contributes(const View& view, const Thread& other) {
  const uint32_t self = view.thread.lane, lane = other.lane;
  const Row extra = view.Operand(3);
  switch (static_cast<GroupOperation>(view.Word(1))) {
    case GroupOperation::InclusiveScan:
      return other.position <= view.thread.position;
    case GroupOperation::ExclusiveScan:
      return other.position < view.thread.position;
    case GroupOperation::ClusteredReduce:
      return (lane ^ self) < extra.Unsigned(0);
    case GroupOperation::PartitionedReduceNV:
      return HasBit(extra, lane);
    case GroupOperation::PartitionedInclusiveScanNV:
      return HasBit(extra, lane) && lane <= self;
    case GroupOperation::PartitionedExclusiveScanNV:
      return HasBit(extra, lane) && lane < self;
    default:
      return true;
  }
}

void Reduce(const View& view, Op opcode) {
  const Row result = view.Result();
  std::ranges::fill(result.cells, Cell{Combine(opcode, result.width, 0, std::nullopt)});
  for (Thread* other : view.lanes) {
    if (!Contributes(view, *other)) continue;
    const Row value = view.Operand(other, 2);
    for (size_t i = 0; i < result.size(); ++i) {
      result[i] = {Combine(opcode, result.width, result[i].bits, value[i].bits),
                   std::max(result[i].undefined, value[i].undefined)};
    }
  }
}

// `axes` has bit 0 for x and bit 1 for y; with both, the result is the sum of the two magnitudes.
void Differentiate(const View& view, uint32_t axes, bool coarse) {
  const Row result = view.Result();
  const uint32_t corner = view.thread.lane & (coarse ? ~3U : ~0U);
  for (size_t i = 0; i < result.size(); ++i) {
    double sum = 0;
    result[i] = {};
    for (const uint32_t axis : {1U, 2U}) {
      if ((axes & axis) == 0) continue;
      Thread *from = FindLane(view.lanes, corner & ~axis),
             *to = FindLane(view.lanes, corner | axis);
      if (!from || !to) {
        view.MakeUndefined(i);
        continue;
      }
      const Row a = view.Operand(from, 0), b = view.Operand(to, 0);
      sum += axes == 3 ? std::abs(b.Float(i) - a.Float(i)) : b.Float(i) - a.Float(i);
      result[i].undefined = std::max({result[i].undefined, a[i].undefined, b[i].undefined});
    }
    result.SetFloat(i, sum);
  }
}

// Those that a whole group runs, with the one that does the same among the active lanes.
constexpr std::pair<Op, Op> kCollectives[] = {
    {Op::OpGroupAll, Op::OpGroupNonUniformAll},
    {Op::OpGroupAny, Op::OpGroupNonUniformAny},
    {Op::OpGroupBroadcast, Op::OpGroupNonUniformBroadcast},
    {Op::OpGroupIAdd, Op::OpGroupNonUniformIAdd},
    {Op::OpGroupFAdd, Op::OpGroupNonUniformFAdd},
    {Op::OpGroupFMin, Op::OpGroupNonUniformFMin},
    {Op::OpGroupUMin, Op::OpGroupNonUniformUMin},
    {Op::OpGroupSMin, Op::OpGroupNonUniformSMin},
    {Op::OpGroupFMax, Op::OpGroupNonUniformFMax},
    {Op::OpGroupUMax, Op::OpGroupNonUniformUMax},
    {Op::OpGroupSMax, Op::OpGroupNonUniformSMax},
    {Op::OpGroupIMulKHR, Op::OpGroupNonUniformIMul},
    {Op::OpGroupFMulKHR, Op::OpGroupNonUniformFMul},
    {Op::OpGroupBitwiseAndKHR, Op::OpGroupNonUniformBitwiseAnd},
    {Op::OpGroupBitwiseOrKHR, Op::OpGroupNonUniformBitwiseOr},
    {Op::OpGroupBitwiseXorKHR, Op::OpGroupNonUniformBitwiseXor},
    {Op::OpGroupLogicalAndKHR, Op::OpGroupNonUniformLogicalAnd},
    {Op::OpGroupLogicalOrKHR, Op::OpGroupNonUniformLogicalOr},
    {Op::OpGroupLogicalXorKHR, Op::OpGroupNonUniformLogicalXor},
};

Op AmongLanes(Op opcode) {
  const auto* row = std::ranges::find(kCollectives, opcode, &std::pair<Op, Op>::first);
  return row != std::end(kCollectives) ? row->second : opcode;
}

// In a workgroup the source is named by its local id.
void ReadThread(const View& view) {
  const Row id = view.Operand(2);
  const auto* source = llvm::find_if(view.lanes, [&](const Thread* other) {
    return llvm::all_of(llvm::seq(other->local_id.size()), [&](size_t i) {
      return other->local_id[i] == (i < id.size() ? id.Unsigned(i) : 0);
    });
  });
  Read(view, source != view.lanes.end() ? *source : nullptr, 1, 2);
}

// Intel's shuffles up and down go on into a second value.
void ReadNeighbour(const View& view, bool is_down) {
  const uint64_t size = view.machine.wave_size, delta = view.Operand(2).Unsigned(0);
  const uint64_t index = is_down ? view.thread.lane + delta : view.thread.lane + size - delta;
  Read(view, index < 2 * size ? FindLane(view.lanes, index % size) : nullptr, index < size ? 0 : 1,
       2);
}

bool Execute(const View& view) {
  const Op opcode = view.machine.is_kernel ? AmongLanes(view.at.opcode) : view.at.opcode;
  const uint64_t lane = view.thread.lane, argument = view.Operand(2).Unsigned(0);
  const auto is_true = [&](size_t operand) {
    return
        [&view, operand](Thread* other) { return view.Operand(other, operand).Unsigned(0) != 0; };
  };
  switch (opcode) {
    case Op::OpGroupNonUniformElect:
      view.Result()[0] = {&view.thread == view.lanes.front()};
      break;
    case Op::OpGroupNonUniformAll:
    case Op::OpGroupNonUniformAny:
      Vote(view, 1, opcode == Op::OpGroupNonUniformAll, /*in_quad=*/false, is_true(1));
      break;
    case Op::OpGroupNonUniformQuadAllKHR:
    case Op::OpGroupNonUniformQuadAnyKHR:
      Vote(view, 0, opcode == Op::OpGroupNonUniformQuadAllKHR, /*in_quad=*/true, is_true(0));
      break;
    case Op::OpGroupNonUniformAllEqual:
      Vote(view, 1, /*all=*/true, /*in_quad=*/false,
           [&](Thread* other) { return AreEqual(view, other, 1); });
      break;
    case Op::OpGroupNonUniformBallot:
      Ballot(view, 1, is_true(1));
      break;
    case Op::OpGroupNonUniformPartitionNV:
      Ballot(view, 0,
             [&](Thread* other) { return other == &view.thread || AreEqual(view, other, 0); });
      break;
    case Op::OpGroupNonUniformInverseBallot:
    case Op::OpGroupNonUniformBallotBitExtract:
      view.InheritFromAll(1);
      view.Result()[0].bits =
          HasBit(view.Operand(1), opcode == Op::OpGroupNonUniformInverseBallot ? lane : argument);
      break;
    case Op::OpGroupNonUniformBallotBitCount:
      CountBits(view);
      break;
    case Op::OpGroupNonUniformBallotFindLSB:
    case Op::OpGroupNonUniformBallotFindMSB:
      FindBit(view, opcode == Op::OpGroupNonUniformBallotFindLSB);
      break;
    case Op::OpGroupNonUniformBroadcastFirst:
      view.Result().Assign(view.Operand(view.lanes.front(), 1));
      break;
    case Op::OpGroupNonUniformBroadcast:
    case Op::OpGroupNonUniformShuffle:
      if (view.Operand(0).Unsigned(0) == spirv::Word(spv::Scope::Workgroup)) {
        ReadThread(view);
      } else {
        ReadLane(view, argument);
      }
      break;
    case Op::OpSubgroupShuffleINTEL:
    case Op::OpSubgroupShuffleXorINTEL:
      Read(view,
           FindLane(view.lanes, view.Operand(1).Unsigned(0) ^
                                    (opcode == Op::OpSubgroupShuffleINTEL ? 0 : lane)),
           0, 1);
      break;
    case Op::OpSubgroupShuffleDownINTEL:
    case Op::OpSubgroupShuffleUpINTEL:
      ReadNeighbour(view, opcode == Op::OpSubgroupShuffleDownINTEL);
      break;
    case Op::OpGroupNonUniformShuffleXor:
      ReadLane(view, lane ^ argument);
      break;
    case Op::OpGroupNonUniformShuffleUp:
      ReadLane(view, lane - argument);
      break;
    case Op::OpGroupNonUniformShuffleDown:
      ReadLane(view, lane + argument);
      break;
    case Op::OpGroupNonUniformQuadBroadcast:
      ReadLane(view, argument < 4 ? lane / 4 * 4 + argument : kMaxWave);
      break;
    case Op::OpGroupNonUniformQuadSwap:
      ReadLane(view, lane ^ (argument + 1));
      break;
    case Op::OpGroupNonUniformRotateKHR: {
      const uint64_t cluster = view.Word(3) != 0
                                   ? std::max<uint64_t>(view.Operand(3).Unsigned(0), 1)
                                   : view.machine.wave_size;
      ReadLane(view, lane / cluster * cluster + (lane + argument) % cluster);
      break;
    }
    default:
      if (opcode >= Op::OpGroupNonUniformIAdd && opcode <= Op::OpGroupNonUniformLogicalXor) {
        Reduce(view, opcode);
      } else if (opcode >= Op::OpDPdx && opcode <= Op::OpFwidthCoarse) {
        // They come as x, y and width: plain, fine and coarse.
        const uint32_t position = spirv::Word(opcode) - spirv::Word(Op::OpDPdx);
        Differentiate(view, position % 3 + 1, opcode >= Op::OpDPdxCoarse);
      } else {
        return false;
      }
  }
  return true;
}

}  // namespace

bool IsCollective(Op opcode) { return AmongLanes(opcode) != opcode; }

bool ExecuteAcrossLanes(Machine& machine, const Lanes& lanes, const Instruction& at) {
  return at.opcode >= Op::OpDPdx && llvm::all_of(lanes, [&](Thread* thread) {
           return Execute({{machine, *thread, at}, lanes});
         });
}

}  // namespace weft::sim
