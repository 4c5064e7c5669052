#include "digits.hlsli"

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;
uint Mode;
groupshared uint tile[4];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint n = In[i];
  if (n > 1000) {
    n -= 1000;
  }
  float2 pair = float2(i, 0.5);
  uint total = DigitSum(n);
  printf("total %u", total);
  tile[i] = total;
  if (Mode != 1) GroupMemoryBarrierWithGroupSync();
  Out[i] = tile[3 - i];
  while (Mode == 2) ++n;
}
