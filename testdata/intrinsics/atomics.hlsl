// Four threads update each kind of memory.
// RUN: weft sim -T cs_6_6 %s --set 'Signed=0*4' --set 'Bytes=0*8' --set 'Texels=2x1:0,0' --expect Signed=10,-4,0,1 --expect Bytes=15,-4,0,2.5,0,4,7,0 --expect Texels=6,15 --expect Floats=1.5
// RUN: weft run -T cs_6_6 %s --set 'Signed=0*4' --set 'Bytes=0*8' --set 'Texels=2x1:0,0' --expect Signed=10,-4,0,1 --expect Bytes=15,-4,0,2.5,0,4,7,0 --expect Texels=6,15 --expect Floats=1.5
// RUN: weft -T cs_6_6 %s | FileCheck %s

RWStructuredBuffer<int> Signed;
RWStructuredBuffer<float> Floats;
RWByteAddressBuffer Bytes;
RWTexture2D<uint> Texels;
groupshared int total;

// The scope of groupshared memory is Workgroup, and that of a buffer is Device.
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
// CHECK: OpAtomicIAdd {{%[a-z]+}} %total %uint_2 %uint_0
// CHECK: OpAtomicSMin {{%[a-z]+ %[0-9]+}} %uint_1 %uint_0
[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  const int n = thread + 1;
  if (thread == 0) total = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(total, n);
  Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  if (thread == 0) Signed[0] = total;

  InterlockedMin(Signed[1], -n);
  InterlockedMax(Signed[2], -n);
  int found;
  InterlockedCompareExchange(total, 10, -1, found);
  if (found == 10) InterlockedAdd(Signed[3], 1);
  float before;
  InterlockedExchange(Floats[0], 1.5, before);

  Bytes.InterlockedOr(0, 1 << thread);
  Bytes.InterlockedMin(4, -n);
  Bytes.InterlockedMax(8, -5);
  Bytes.InterlockedCompareStoreFloatBitwise(12, 0.0, 2.5);
  Bytes.InterlockedAdd64(16, 1ull << 32);
  Bytes.InterlockedMax64(24, thread + 4);

  InterlockedAdd(Texels[uint2(0, 0)], thread);
  InterlockedXor(Texels[uint2(1, 0)], 1 << thread);
}
