// Lanes that take different descriptors together must say so.
// RUN: sim="weft sim %s -T cs_6_0 -fspv-target-env=vulkan1.2 --set Out=0*2 --set Buffers[0]=1 \
// RUN:   --set Buffers[1]=2 --set Images[0]=1x1:3*4 --set Images[1]=1x1:4*4"
// RUN: not $sim -DINDEX=t 2>&1 | FileCheck %s
// RUN: $sim -DINDEX=t --wave=1 --expect Out=9,12
// RUN: $sim '-DINDEX=NonUniformResourceIndex(t)' --expect Out=9,12
// RUN: $sim '-DINDEX=WaveReadLaneFirst(t)' --expect Out=9,9

RWStructuredBuffer<uint> Out, Buffers[2];
Texture2D<float> Images[2];
SamplerState Samplers[2];

[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  // CHECK: descriptors.hlsl:[[@LINE+1]]:{{.*}} thread 1 uses Buffers[1] while thread 0 uses Buffers[0]
  uint sum = Buffers[INDEX][0] * 2;
  // CHECK: descriptors.hlsl:[[@LINE+1]]:{{.*}} uses Images[1] {{.*}} without NonUniformResourceIndex
  sum += Images[INDEX].Load(0);
  // CHECK: descriptors.hlsl:[[@LINE+1]]:{{.*}} uses Samplers[1]
  Out[t] = sum + Images[1].SampleLevel(Samplers[INDEX], 0, 0);
  // CHECK: descriptors.hlsl:[[@LINE+1]]:{{.*}} uses Buffers[1]
  InterlockedAdd(Buffers[INDEX][0], 0);
}
