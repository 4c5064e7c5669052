// Each kind of undefined behaviour is reported at its line, and only when it happens.
// RUN: weft sim %s -T cs_6_0 -fspv-target-env=vulkan1.1 --wave=2 --expect Out=0
// RUN: for mode in 1 2 3 4 5; do \
// RUN:   not weft sim %s -T cs_6_0 -fspv-target-env=vulkan1.1 --wave=2 --set Mode=$mode --set Out=0*3 \
// RUN:   || exit 1; done 2>&1 | FileCheck %s

uint Mode;
RWStructuredBuffer<uint> Out;
groupshared uint table[2];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  // CHECK: findings.hlsl:[[@LINE+1]]:{{.*}} thread 0 stores an undefined value from %table
  if (Mode == 1) Out[0] = table[i & 1] + 1;
  // CHECK: findings.hlsl:[[@LINE+1]]:{{.*}} thread 3 writes outside Out
  if (Mode == 2) Out[i] = 1;
  // CHECK: findings.hlsl:[[@LINE+1]]:{{.*}} thread 2 writes outside %table
  if (Mode == 3) table[i] = 1;
  // CHECK: findings.hlsl:[[@LINE+1]]:{{.*}} only 3 of the workgroup's 4 threads
  if (Mode == 4 && i != 1) GroupMemoryBarrierWithGroupSync();
  // CHECK: findings.hlsl:[[@LINE+1]]:{{.*}} stores an undefined value from {{.*}} = OpGroupNonUniform
  if (Mode == 5 && i == 0) Out[0] = WaveReadLaneAt(Mode, 1);
}
