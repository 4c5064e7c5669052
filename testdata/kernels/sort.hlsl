// Bitonic sort: each group sorts 64 keys in shared memory.
//
// RUN: weft sim -T cs_6_0 %s --set Keys=40..1,41..64 --expect Keys=1..64
// RUN: weft sim -T cs_6_0 -O0 %s --set Keys=64..1 --expect Keys=1..64
// TIME: --groups=32768 --set Keys=2097152..1 --expect Keys=_

RWStructuredBuffer<uint> Keys;

static const uint kCount = 64;
groupshared uint tile[kCount];

void Order(inout uint low, inout uint high) {
  const uint smaller = min(low, high);
  high = max(low, high);
  low = smaller;
}

[numthreads(kCount / 2, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint base = group.x * kCount;
  tile[thread] = Keys[base + thread];
  tile[thread + kCount / 2] = Keys[base + thread + kCount / 2];
  GroupMemoryBarrierWithGroupSync();
  for (uint run = 2; run <= kCount; run *= 2) {
    for (uint distance = run / 2; distance > 0; distance /= 2) {
      const uint left = 2 * thread - (thread & (distance - 1));
      uint a = tile[left];
      uint b = tile[left + distance];
      if ((left & run) == 0) {
        Order(a, b);
      } else {
        Order(b, a);
      }
      tile[left] = a;
      tile[left + distance] = b;
      GroupMemoryBarrierWithGroupSync();
    }
  }
  Keys[base + thread] = tile[thread];
  Keys[base + thread + kCount / 2] = tile[thread + kCount / 2];
}
