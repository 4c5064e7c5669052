// Under Vulkan's memory model a barrier orders only the accesses that are not private.
//
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.1 -fspv-use-vulkan-memory-model %s | FileCheck %s
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model %s | FileCheck %s
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model -DALONE %s | not grep NonPrivate

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Scratch;
RWTexture1D<uint> Image;
uint Base;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  // CHECK-COUNT-3: OpLoad %uint {{%[a-zA-Z0-9_]+$}}
  // CHECK: OpStore {{.*}} NonPrivatePointer{{$}}
  Scratch[lane] = In[Base];
  // CHECK: OpImageWrite {{.*}} NonPrivateTexel{{$}}
  Image[lane] = lane;
#ifndef ALONE
  DeviceMemoryBarrierWithGroupSync();
#endif
  // CHECK: OpLoad {{.*}} NonPrivatePointer{{$}}
  // CHECK: OpImageRead {{.*}} NonPrivateTexel{{$}}
  Scratch[2 + lane] = Scratch[1 - lane] + Image[1 - lane];
}
