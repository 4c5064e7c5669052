// Inclusive prefix sums: each group scans `Tiles` runs of 64 numbers with wave operations.
//
// RUN: weft sim -T cs_6_0 -fspv-target-env=vulkan1.1 %s --wave=8 --set 'In=1*128' --set Tiles=2 --expect Out=1..128
// RUN: weft sim -T cs_6_0 -fspv-target-env=vulkan1.1 -O0 %s --wave=32 --set 'In=1*128' --set Tiles=2 --expect Out=1..128
// RUN: weft run -T cs_6_0 -fspv-target-env=vulkan1.1 %s --time=3 --set 'In=1*128' --set Tiles=2 --expect Out=1..128 2>&1 | grep -Ex '[0-9.]+ ms'
// TIME: --groups=64,64 --set In=1..65536 --set 'Out=0*65536' --set Tiles=16 --expect Out=_

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;
cbuffer Constants { uint Tiles; }

static const uint kThreads = 64;
groupshared uint wave_totals[kThreads];

uint GroupScan(uint value, uint thread, out uint total) {
  const uint wave = thread / WaveGetLaneCount();
  uint sum = WavePrefixSum(value) + value;
  if (WaveGetLaneIndex() == WaveGetLaneCount() - 1) wave_totals[wave] = sum;
  GroupMemoryBarrierWithGroupSync();
  total = 0;
  for (uint other = 0; other < kThreads / WaveGetLaneCount(); ++other) {
    const uint part = wave_totals[other];
    total += part;
    if (other < wave) sum += part;
  }
  GroupMemoryBarrierWithGroupSync();
  return sum;
}

[numthreads(kThreads, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  uint carried = 0;
  for (uint tile = 0; tile < Tiles; ++tile) {
    const uint index = (group.x * Tiles + tile) * kThreads + thread;
    uint total;
    Out[index] = carried + GroupScan(In[index], thread, total);
    carried += total;
  }
}
