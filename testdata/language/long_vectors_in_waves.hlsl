// Wave and quad operations on long vectors.
// RUN: weft sim -T cs_6_9 -fspv-target-env=vulkan1.1 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -fspv-target-env=vulkan1.1 -fspv-extension=SPV_EXT_long_vector %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

using Five = vector<uint, 5>;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  const Five base = {1, 2, 3, 4, 5};
  const Five own = base * (lane + 1);
  EXPECT(WaveActiveSum(own), base * 10);
  EXPECT(WaveActiveProduct(own)[4], 625 * 24);
  EXPECT(WaveActiveMin(own) + WaveActiveMax(own), base * 5);
  EXPECT(WaveActiveBitOr(own)[0] + WaveActiveBitAnd(own)[0] + WaveActiveBitXor(own)[0], 7 + 0 + 4);
  EXPECT(WavePrefixSum(own), base * (lane * (lane + 1) / 2));
  EXPECT(WaveReadLaneAt(own, 2), base * 3);
  EXPECT(WaveReadLaneFirst(own), base);
  EXPECT(QuadReadAcrossX(own), base * ((lane ^ 1) + 1));
  EXPECT(ddx_fine((vector<float, 5>)own), base);

  Five pairs = base;
  pairs[4] = lane / 2;
  EXPECT(WaveActiveAllEqual(pairs), Five(1, 1, 1, 1, 0));
  const uint4 alike = WaveMatch(pairs);
  EXPECT(alike.x, lane < 2 ? 3 : 12);
  EXPECT(WaveMultiPrefixSum(own, alike), lane % 2 == 0 ? 0 : base * lane);
  if (lane % 2 == 1) EXPECT(WaveActiveSum(own), base * 6);
  FINISH;
}
