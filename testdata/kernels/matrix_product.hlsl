// C = A * B for square matrices, in tiles of 8x8 in shared memory.
//
// RUN: weft sim -T cs_6_0 %s --set Size=8 --set A=1..64 --set B=1..64 --expect C=1380,1416,1452
// RUN: weft sim -T cs_6_0 -O0 %s --set Size=8 --set A=1..64 --set B=1..64 --expect C=1380,1416,1452
// TIME: --groups=48,48 --set Size=384 --set A=1..147456 --set B=1..147456 --set 'C=0*147456' --expect C=_

StructuredBuffer<float> A;
StructuredBuffer<float> B;
RWStructuredBuffer<float> C;
cbuffer Constants { uint Size; }

static const uint kTile = 8;
groupshared float left[kTile][kTile];
groupshared float right[kTile][kTile];

[numthreads(kTile, kTile, 1)]
void main(uint3 cell : SV_DispatchThreadID, uint3 local : SV_GroupThreadID) {
  float sum = 0;
  for (uint start = 0; start < Size; start += kTile) {
    left[local.y][local.x] = A[cell.y * Size + start + local.x];
    right[local.y][local.x] = B[(start + local.y) * Size + cell.x];
    GroupMemoryBarrierWithGroupSync();
    [unroll]
    for (uint k = 0; k < kTile; ++k) sum += left[local.y][k] * right[k][local.x];
    GroupMemoryBarrierWithGroupSync();
  }
  C[cell.y * Size + cell.x] = sum;
}
