// Wave and quad intrinsics in one wave of eight lanes. Lavapipe has no partitioned operations.
// RUN: weft sim -T cs_6_7 -fspv-target-env=vulkan1.1 --wave=8 -DPARTITIONS %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_7 -fspv-target-env=vulkan1.1 --wave=8 -fspv-extension=SPV_KHR_16bit_storage %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  const int lane = WaveGetLaneIndex();
  const bool odd = lane & 1;
  EXPECT(WaveGetLaneCount(), 8);
  EXPECT(WaveIsFirstLane(), lane == 0);
  EXPECT(bool2(WaveActiveAllTrue(odd), WaveActiveAnyTrue(odd)), bool2(false, true));
  EXPECT(WaveActiveAllEqual(int2x2(lane, 1, lane / 8, odd)), bool2x2(0, 1, 1, 0));
  EXPECT(WaveActiveBallot(odd), uint4(0xaa, 0, 0, 0));
  EXPECT(uint2(WaveActiveCountBits(odd), WavePrefixCountBits(odd)), uint2(4, lane / 2));
  EXPECT(WaveActiveSum(float2(lane, 0.5)), float2(28, 4));
  EXPECT(WaveActiveProduct(1 + odd), 16);
  EXPECT(int2(WaveActiveMin(lane - 2), WaveActiveMax(lane - 2)), int2(-2, 5));
  EXPECT(uint2(WaveActiveMin(lane - 2u), WaveActiveMax(lane - 2u)), uint2(0, -1));
  EXPECT(WaveActiveMax(lane * -0.5), 0);
  EXPECT(uint3(WaveActiveBitAnd(thread | 8), WaveActiveBitOr(thread), WaveActiveBitXor(1u << lane)), uint3(8, 7, 255));
  EXPECT(WavePrefixSum(lane), lane * (lane - 1) / 2);
  EXPECT(WavePrefixProduct(2.0), 1 << lane);
  EXPECT(WaveReadLaneAt(float2x2(lane, 1, 2, -lane), 7 - lane), float2x2(7 - lane, 1, 2, lane - 7));
  EXPECT(int3(QuadReadAcrossX(lane), QuadReadAcrossY(lane), QuadReadAcrossDiagonal(lane)), lane ^ int3(1, 2, 3));
  EXPECT(int2(QuadReadLaneAt(lane, 2), QuadReadLaneAt(lane, odd)), (lane & 4) + int2(2, odd));
  EXPECT(bool2(QuadAny(lane == 5), QuadAll(lane != 5)), bool2(lane >= 4, lane < 4));
  const uint4 alike = uint4(odd ? 0xaa : 0x55, 0, 0, 0);
  EXPECT(WaveMultiPrefixCountBits(lane > 1, alike), max(lane / 2 - 1, 0));
#ifdef PARTITIONS
  EXPECT(WaveMatch(lane & 1), alike);
  EXPECT(WaveMultiPrefixSum(3, alike), lane / 2 * 3);
  EXPECT(WaveMultiPrefixBitOr(1 << lane, alike), alike.x & ((1 << lane) - 1));
#endif
  if (lane > 2) {
    EXPECT(WaveReadLaneFirst(lane), 3);
  }
  FINISH;
}
