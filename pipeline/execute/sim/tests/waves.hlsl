// Wave operations, groupshared memory and atomics, over two workgroups of two waves.
// RUN: for runner in sim run; do \
// RUN:   weft $runner %s -T cs_6_0 -fspv-target-env=vulkan1.1 --wave=4 --groups=2 \
// RUN:   --expect Scan=0,0,1,3,0,4,9,15,0,8,17,27 --expect Odd=0,10,0,10,0,10,0,10 \
// RUN:   --expect Mirror=7..0,15..8 --expect Across=1,0,3,2,5,4,7,6 --expect Total=120 || exit 1; done
// RUN: weft sim %s -T cs_6_0 -fspv-target-env=vulkan1.1 --wave=128 --expect Scan=0,0,1,3,6,10,15,21 \
// RUN:   --expect Odd=0,170

RWStructuredBuffer<uint> Scan, Odd, Mirror, Across, Total;
groupshared uint ids[8];

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
  Scan[id] = WavePrefixSum(id);
  if (id & 1) Odd[id] = WaveActiveBallot(true).x;
  Across[id] = QuadReadAcrossX(id);
  ids[local] = id;
  GroupMemoryBarrierWithGroupSync();
  Mirror[id] = ids[7 - local];
  InterlockedAdd(Total[0], id);
}
