// Views of one binding are the same memory, at every level and in any order of the optimizers.
//
// RUN: weft -T cs_6_6 %s | FileCheck %s --implicit-check-not=Aliased
// RUN: weft sim -T cs_6_6 %s --set Words=0,0 --set Out=0,0,0 --expect Out=2,5,7
// RUN: weft -T cs_6_6 -DHEAP %s | FileCheck %s --check-prefix=HEAP
// RUN: weft -T cs_6_6 -DCOLLIDE -WX %s -Fo %t.spv
// RUN: weft -T cs_6_6 -DCOLLIDE -Wall %s -Fo %t.spv 2>&1 | FileCheck %s --check-prefix=COLLIDE

// CHECK-DAG: OpDecorate %Words Aliased
// CHECK-DAG: OpDecorate %Bytes Aliased
// CHECK-DAG: OpDecorate %Seen Aliased
RWStructuredBuffer<uint> Words : register(u0);
[[vk::binding(0)]] RWByteAddressBuffer Bytes;
StructuredBuffer<uint2> Seen : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

// COLLIDE: [[#@LINE+1]]:{{.*}} warning: 'Table' and 'Out' need different types of descriptor, but both have set 0 and binding 1
Buffer<uint> Table : register(t1);

[numthreads(1, 1, 1)]
void main() {
#if defined(HEAP)
  // HEAP-COUNT-2: OpDecorate %ResourceDescriptorHeap{{.*}} Aliased
  // HEAP: OpStore
  // HEAP: OpStore
  // HEAP: OpLoad %uint
  RWStructuredBuffer<uint> words = ResourceDescriptorHeap[0];
  RWByteAddressBuffer bytes = ResourceDescriptorHeap[0];
  words[0] = 1;
  bytes.Store(0, 2);
  Out[0] = words[0];
#elif defined(COLLIDE)
  Out[0] = Table[0];
#else
  Words[0] = 1;
  Bytes.Store(0, 2);
  Out[0] = Words[0];
  Words[1] = 5;
  const uint2 before = Seen[0];
  Words[1] = 7;
  Out[1] = before.y;
  Out[2] = Seen[0].y;
#endif
}
