// Several wave sizes are compared, and what only some of them do wrong names those.
// RUN: fails() { "$@"; test $? = 1; }
// RUN: sim() { weft sim %s -T cs_6_0 -fspv-target-env=vulkan1.1 --set 'Out=0*16' "$@"; }
// RUN: sim --wave=all | FileCheck %s --check-prefix=SAME
// SAME: Out = 16,16,
// RUN: sim --wave=all --expect 'Out=16*16'
// RUN: fails sim --wave=all --set Mode=1 2>&1 | FileCheck %s --check-prefix=DEPENDS
// DEPENDS: Out[0] depends on the wave size: it is 4 in waves of 4; 8 in waves of 8; 16 in waves of 16, 32, 64 or 128
// RUN: sim --wave=16,32 --set Mode=1
// RUN: fails sim --wave=8,16 --set Mode=1 --expect Out=16 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: in waves of 8, value 0 of Out is 8, not 16
// RUN: fails sim --wave=all --set Mode=2 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not weft run %s --wave=all 2>&1 | grep 'one wave size'

uint Mode;
RWStructuredBuffer<uint> Out;
groupshared uint total;

[numthreads(16, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i == 0) total = 0;
  GroupMemoryBarrierWithGroupSync();
  const uint count = WaveActiveSum(1);
  if (WaveIsFirstLane()) InterlockedAdd(total, count);
  GroupMemoryBarrierWithGroupSync();
  uint result = Mode == 1 ? count : total;
  // CHECK: wave_sizes.hlsl:[[@LINE+3]]:{{.*}} error: in waves of 4 or 8, thread 0 stores an undefined value
  // CHECK: wave_sizes.hlsl:[[@LINE+1]]:{{.*}} note: the value comes from here
  if (Mode == 2) result = WaveReadLaneAt(result, 15);
  Out[i] = result;
}
