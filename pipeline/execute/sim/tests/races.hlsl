// Each kind of data race names both of its lines, and what is ordered or harmless is not reported.
// RUN: fails() { "$@"; test $? = 1; }
// RUN: weft %s -T cs_6_0 -fspv-target-env=vulkan1.1 -Zi -Fo %t.spv
// RUN: sim() { weft sim %t.spv --wave=4 --set 'Out=0*16' -Werror=data-race "$@"; }
// RUN: for mode in 1 2 3 4 5 6 7 8 9 10; do fails sim --set Mode=$mode --groups=2 || exit 1; done 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: sim --set Mode=1 --no-races --expect Out=_
// RUN: weft sim %t.spv --wave=4 --set Mode=1 --set 'Out=0*16' -WX 2>&1 | grep 'warning: .* data race'
// RUN: sim --set Mode=6 --wave=8 --expect Out=7,6,5,4,3,2,1,0
// RUN: for mode in 20 21 22 23 24 25 26; do for wave in 1 4 32; do \
// RUN:   sim --set Mode=$mode --wave=$wave --groups=3 --set 'Out=0*24' --expect Out=_ || exit 1; done; done

struct Body { float mass; float3 position; };

uint Mode;
RWStructuredBuffer<uint> Out;
RWStructuredBuffer<Body> Bodies;
RWTexture2D<float> Image;
globallycoherent RWStructuredBuffer<uint> Flags, Sums;
groupshared uint tile[8], total;
groupshared uint4 vectors[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex, uint group : SV_GroupID, uint id : SV_DispatchThreadID) {
  tile[i] = i;
  vectors[i] = 0;
  if (i == 0) total = 0;
  GroupMemoryBarrierWithGroupSync();

  switch (Mode) {
    case 1:
      // CHECK: races.hlsl:[[@LINE+3]]:{{.*}} error: thread 0 reads tile[1] in a data race with thread 1: no barrier lies between them
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} note: thread 1 writes it here
      tile[i] = 10 + i;
      Out[id] = tile[i ^ 1];
      break;
    case 2:
      // CHECK: races.hlsl:[[@LINE+3]]:{{.*}} error: thread 4 writes tile[4] in a data race with thread 3
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} note: thread 3 reads it here
      if (i == 3) Out[id] = tile[4];
      if (i == 4) tile[4] = 4;
      break;
    case 3:
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: thread 8 writes Bodies[2].position.y in a data race with thread 0: they are in different workgroups
      if (i == 0) Bodies[2].position.y = group + 1;
      break;
    case 4:
      Out[id] = i;
      GroupMemoryBarrierWithGroupSync();
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: {{.*}} does not cover buffers and images
      tile[i] = Out[id ^ 1];
      break;
    case 5:
      tile[i] = 10 + i;
      DeviceMemoryBarrierWithGroupSync();
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: {{.*}} does not cover groupshared memory
      Out[id] = tile[7 - i];
      break;
    case 6:  // a barrier that does not wait orders only the lanes of a wave
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: thread 4 writes tile[4] in a data race with thread 3
      tile[i] = id;
      GroupMemoryBarrier();
      Out[id] = tile[7 - i];
      break;
    case 7:
      InterlockedAdd(total, 1);
      // CHECK: races.hlsl:[[@LINE+2]]:{{.*}} error: thread 0 reads total in a data race with thread
      // CHECK: note: thread {{.}} atomically uses it here
      Out[id] = total;
      break;
    case 8:
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: thread 1 writes Image[2,1].x
      Image[uint2(2, 1)] = id;
      break;
    case 9:
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: thread 0 writes Out[0]
      Out[0] += 1;
      break;
    case 10:  // the flag says nothing about the sum without a barrier before it
      if (id == 0) {
        Sums[0] = 5;
        InterlockedAdd(Flags[0], 1);
      }
      // CHECK: races.hlsl:[[@LINE+1]]:{{.*}} error: thread 8 reads Sums[0]
      if (id == 8 && Flags[0] != 0) Out[id] = Sums[0];
      break;

    case 20:  // all write the same
      total = 7;
      Out[0] = total;
      break;
    case 21:
      InterlockedAdd(total, i);
      InterlockedMax(Out[0], id);
      GroupMemoryBarrierWithGroupSync();
      Bodies[id].mass = total;
      break;
    case 22:
      Out[id] = i;
      DeviceMemoryBarrier();
      GroupMemoryBarrierWithGroupSync();
      tile[i] = Out[id ^ 7];
      break;
    case 23:  // each has its own components
      vectors[i].zw = id;
      Bodies[id].position.xy = vectors[7 - i].xy;
      break;
    case 24:  // the last workgroup to finish sums up
      Sums[id] = id;
      AllMemoryBarrierWithGroupSync();
      if (i == 0) InterlockedAdd(Flags[0], 1, total);
      AllMemoryBarrierWithGroupSync();
      if (total == 2) Out[i] = Sums[i] + Sums[8 + i] + Sums[16 + i];
      break;
    case 25:  // each workgroup waits for the one before
      if (i != 0) break;
      do DeviceMemoryBarrier(); while (Flags[0] != group);
      Sums[0] += 3;
      DeviceMemoryBarrier();
      InterlockedAdd(Flags[0], 1);
      break;
    case 26:  // within a wave
      tile[i] = id;
      GroupMemoryBarrier();
      Out[id] = tile[i - WaveGetLaneIndex()];
      break;
  }
}
