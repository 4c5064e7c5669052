// Wave and quad intrinsics. Each is convergent, and so carries the token of its scope.

#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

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

bool IsUnsigned(const Type* /*parameter*/, const Type* argument) {
  return IsInteger(argument->scalar) && !IsSigned(argument->scalar);
}

constexpr auto kRows = SortedByName({
    {"WaveGetLaneIndex", "uint ()", Direct(IrOp::kWaveLaneIndex)},
    {"WaveGetLaneCount", "uint ()", Direct(IrOp::kWaveLaneCount)},
    {"GetGroupWaveIndex", "uint ()", Direct(IrOp::kWaveIndex)},
    {"GetGroupWaveCount", "uint ()", Direct(IrOp::kWaveCount)},
    {"WaveIsFirstLane", "bool ()", Direct(IrOp::kWaveIsFirstLane)},
    {"WaveActiveAllTrue", "bool (bool)", Direct(IrOp::kWaveAll)},
    {"WaveActiveAnyTrue", "bool (bool)", Direct(IrOp::kWaveAny)},
    {"WaveActiveBallot", "uint4 (bool)", Direct(IrOp::kWaveBallot)},
    {"WaveActiveAllEqual", "bool* (A*)", Each(IrOp::kWaveAllEqual)},
    {"WaveMatch", "uint4 (A*)", {EmitMatch, IrOp::kWaveMatch}},
    {"WaveReadLaneAt", "A* (A*, uint)", Each(IrOp::kWaveReadLane)},
    {"WaveReadLaneFirst", "A* (A*)", Each(IrOp::kWaveReadFirst)},

    {"WaveActiveCountBits", "uint (bool)", Direct(IrOp::kWaveCountBits)},
    {"WaveActiveSum", "N* (N*)", Each({IrOp::kWaveFsum, IrOp::kWaveSsum, IrOp::kWaveUsum})},
    {"WaveActiveProduct", "N* (N*)", Each(IrOp::kWaveProduct)},
    {"WaveActiveMin", "N* (N*)", Each({IrOp::kWaveFmin, IrOp::kWaveSmin, IrOp::kWaveUmin})},
    {"WaveActiveMax", "N* (N*)", Each({IrOp::kWaveFmax, IrOp::kWaveSmax, IrOp::kWaveUmax})},
    {"WaveActiveBitAnd", "I* (I*)", InDxcOnlyFor(IsUnsigned, Each(IrOp::kWaveAnd))},
    {"WaveActiveBitOr", "I* (I*)", InDxcOnlyFor(IsUnsigned, Each(IrOp::kWaveOr))},
    {"WaveActiveBitXor", "I* (I*)", InDxcOnlyFor(IsUnsigned, Each(IrOp::kWaveXor))},

    {"WavePrefixCountBits", "uint (bool)", Direct(IrOp::kWavePrefixCountBits)},
    {"WavePrefixSum", "N* (N*)", Each(IrOp::kWavePrefixSum)},
    {"WavePrefixProduct", "N* (N*)", Each(IrOp::kWavePrefixProduct)},

    {"WaveMultiPrefixCountBits", "uint (bool, uint4)", Direct(IrOp::kWaveMultiPrefixCountBits)},
    {"WaveMultiPrefixSum", "N* (N*, uint4)", Each(IrOp::kWaveMultiPrefixSum)},
    {"WaveMultiPrefixProduct", "N* (N*, uint4)", Each(IrOp::kWaveMultiPrefixProduct)},
    {"WaveMultiPrefixBitAnd", "I* (I*, uint4)", Each(IrOp::kWaveMultiPrefixAnd)},
    {"WaveMultiPrefixBitOr", "I* (I*, uint4)", Each(IrOp::kWaveMultiPrefixOr)},
    {"WaveMultiPrefixBitXor", "I* (I*, uint4)", Each(IrOp::kWaveMultiPrefixXor)},

    {"QuadReadLaneAt", "A* (A*, uint)", Each(IrOp::kQuadReadLane)},
    {"QuadReadAcrossX", "A* (A*)", Each(IrOp::kQuadSwap, 0)},
    {"QuadReadAcrossY", "A* (A*)", Each(IrOp::kQuadSwap, 1)},
    {"QuadReadAcrossDiagonal", "A* (A*)", Each(IrOp::kQuadSwap, 2)},
    {"QuadAll", "bool (bool)", Direct(IrOp::kQuadAll)},
    {"QuadAny", "bool (bool)", Direct(IrOp::kQuadAny)},
});

}  // namespace

BuiltinTable WaveBuiltins() { return kRows; }

}  // namespace weft::hlsl
