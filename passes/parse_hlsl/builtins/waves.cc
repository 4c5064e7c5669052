// Wave and quad intrinsics. Each is convergent, and so carries the token of its scope.

#include "passes/parse_hlsl/builtins/row.h"

namespace weft::hlsl {
namespace {

// Lanes match where all rows do.
llvm::Value* EmitMatch(const BuiltinCall& call) {
  if (!call[0]->getType()->isArrayTy()) return EmitDirectly(call);
  llvm::Value* mask = nullptr;
  for (unsigned row = 0; row < call.arguments[0].type->rows; ++row) {
    llvm::Value* lanes = call.Operation(call.result(), call.ir.CreateExtractValue(call[0], row));
    mask = mask == nullptr ? lanes : call.ir.CreateAnd(mask, lanes);
  }
  return mask;
}

constexpr Lowering Wave(std::string_view operation) {
  return Direct(operation, Effect::kConvergent);
}
constexpr Lowering EachWave(std::string_view operation, int32_t variant = -1) {
  return Each(operation, Effect::kConvergent, variant);
}

constexpr auto kRows = SortedByName({
    {"WaveGetLaneIndex", "uint ()", Wave("wave_lane_index")},
    {"WaveGetLaneCount", "uint ()", Wave("wave_lane_count")},
    {"GetGroupWaveIndex", "uint ()", Direct("wave_index")},
    {"GetGroupWaveCount", "uint ()", Direct("wave_count")},
    {"WaveIsFirstLane", "bool ()", Wave("wave_is_first_lane")},
    {"WaveActiveAllTrue", "bool (bool)", Wave("wave_all")},
    {"WaveActiveAnyTrue", "bool (bool)", Wave("wave_any")},
    {"WaveActiveBallot", "uint4 (bool)", Wave("wave_ballot")},
    {"WaveActiveAllEqual", "bool* (A*)", EachWave("wave_all_equal")},
    {"WaveMatch", "uint4 (A*)", {EmitMatch, "wave_match", Effect::kConvergent}},
    {"WaveReadLaneAt", "A* (A*, uint)", EachWave("wave_read_lane")},
    {"WaveReadLaneFirst", "A* (A*)", EachWave("wave_read_first")},

    {"WaveActiveCountBits", "uint (bool)", Wave("wave_count_bits")},
    {"WaveActiveSum", "N* (N*)", EachWave("wave_?sum")},
    {"WaveActiveProduct", "N* (N*)", EachWave("wave_product")},
    {"WaveActiveMin", "N* (N*)", EachWave("wave_?min")},
    {"WaveActiveMax", "N* (N*)", EachWave("wave_?max")},
    {"WaveActiveBitAnd", "I* (I*)", EachWave("wave_and")},
    {"WaveActiveBitOr", "I* (I*)", EachWave("wave_or")},
    {"WaveActiveBitXor", "I* (I*)", EachWave("wave_xor")},

    {"WavePrefixCountBits", "uint (bool)", Wave("wave_prefix_count_bits")},
    {"WavePrefixSum", "N* (N*)", EachWave("wave_prefix_sum")},
    {"WavePrefixProduct", "N* (N*)", EachWave("wave_prefix_product")},

    {"WaveMultiPrefixCountBits", "uint (bool, uint4)", Wave("wave_multi_prefix_count_bits")},
    {"WaveMultiPrefixSum", "N* (N*, uint4)", EachWave("wave_multi_prefix_sum")},
    {"WaveMultiPrefixProduct", "N* (N*, uint4)", EachWave("wave_multi_prefix_product")},
    {"WaveMultiPrefixBitAnd", "I* (I*, uint4)", EachWave("wave_multi_prefix_and")},
    {"WaveMultiPrefixBitOr", "I* (I*, uint4)", EachWave("wave_multi_prefix_or")},
    {"WaveMultiPrefixBitXor", "I* (I*, uint4)", EachWave("wave_multi_prefix_xor")},

    {"QuadReadLaneAt", "A* (A*, uint)", EachWave("quad_read_lane")},
    {"QuadReadAcrossX", "A* (A*)", EachWave("quad_swap", 0)},
    {"QuadReadAcrossY", "A* (A*)", EachWave("quad_swap", 1)},
    {"QuadReadAcrossDiagonal", "A* (A*)", EachWave("quad_swap", 2)},
    {"QuadAll", "bool (bool)", Wave("quad_all")},
    {"QuadAny", "bool (bool)", Wave("quad_any")},
});

}  // namespace

BuiltinTable WaveBuiltins() { return kRows; }

}  // namespace weft::hlsl
