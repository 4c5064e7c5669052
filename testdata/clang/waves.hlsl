// RUN: RECONVERGES=1 %S/through_clang %s %t --wave=4 --expect Out=1104,1004,103,3

RWStructuredBuffer<uint> Out;
groupshared uint tile[4];
static uint calls = 0;

// Lanes leave in pairs, and each pair sums on its own.
uint SumOfPair(uint lane) {
  ++calls;
  for (uint pair = 0;; ++pair) {
    if (lane / 2 == pair) return WaveActiveSum(lane % 2 + 1);
  }
}

__attribute__((noinline)) void Put(uint index, uint value) { Out[index] = value; }

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint lane = WaveGetLaneIndex();
  tile[lane] = SumOfPair(lane);
  GroupMemoryBarrierWithGroupSync();
  uint value = tile[3 - lane];
  switch (lane) {
    case 0:
    case 1:
      value += 500 * WaveActiveSum(1u) + calls;
      break;
  }
  if (lane % 2 == 0) value += 50 * WaveActiveSum(1u);
  Put(id.x, value);
}
