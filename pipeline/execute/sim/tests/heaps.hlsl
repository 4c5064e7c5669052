// Every kind of resource from a heap, beside bound ones, in the simulator and on a device.
// RUN: run() { weft "$@" -T cs_6_6 -fspv-target-env=vulkan1.3 %s; }
// RUN: everything() { run "$@" --set 'ResourceDescriptorHeap[0]=0.5,0.5,3' --set Push=1000 \
// RUN:   --set 'ResourceDescriptorHeap[1]=1..4' --set 'ResourceDescriptorHeap[2]=0*4' \
// RUN:   --set 'ResourceDescriptorHeap[3]=2x1:0*2' --set 'ResourceDescriptorHeap[9]=5,0,0,0' \
// RUN:   --set 'Texture2D.float[4]=2x1:10,0,0,0,20,0,0,0' --set 'Texture2D.float[5]=1x1:30,0,0,0' \
// RUN:   --set 'SamplerDescriptorHeap[1]=linear' --set Bound=0*4 --set 'Tints[1]=1x1:0,7,0,0' \
// RUN:   --set 'ResourceDescriptorHeap[6]=0*5' --set 'counter.var.ResourceDescriptorHeap[6]=1' \
// RUN:   --expect Bound=1030,1048,1036,1054 --expect 'ResourceDescriptorHeap[2]=16*4' \
// RUN:   --expect 'ResourceDescriptorHeap[3]=2,2' --expect 'ResourceDescriptorHeap[6]=0,8*4' \
// RUN:   --expect 'counter.var.ResourceDescriptorHeap[6]=5'; }
// RUN: everything sim && everything sim -O0 -fspv-use-descriptor-heap
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib everything run --layers -fspv-use-descriptor-heap

// RUN: fails() { run sim -fspv-use-descriptor-heap "$@"; test $? = 1; }
// RUN: (fails -E Either --set 'ResourceDescriptorHeap[1]=1' && fails --set 'SamplerDescriptorHeap[0]=linear' && \
// RUN:   fails -E Either --set 'RWStructuredBuffer.uint[0]=9') 2>&1 | FileCheck %s
// RUN: for tool in sim run; do run $tool -fspv-use-descriptor-heap -E Far \
// RUN:   --set 'ResourceDescriptorHeap[70000]=5000' --set 'ResourceDescriptorHeap[5000]=0' \
// RUN:   --expect 'ResourceDescriptorHeap[5000]=7' || exit; done
// RUN: (! run run) 2>&1 | grep 'ResourceDescriptorHeap holds several kinds of resource'
// RUN: run sim -fspv-use-descriptor-heap -E Twice | FileCheck %s --check-prefix=TWICE --implicit-check-not=Heap
// RUN: for flag in -O0 -fspv-use-descriptor-heap; do run sim $flag -E Unset \
// RUN:   --expect 'ResourceDescriptorHeap[9]=8' || exit; done

struct Settings {
  float2 uv;
  float scale;
};
struct Constants {
  float base;
};
[[vk::push_constant]] Constants Push;
RWStructuredBuffer<float> Bound;
Texture2D Tints[2];
SamplerState Nearest;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  ConstantBuffer<Settings> settings = ResourceDescriptorHeap[0];
  StructuredBuffer<float> numbers = ResourceDescriptorHeap[1];
  Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(4 + i % 2)];
  Buffer<float4> texels = ResourceDescriptorHeap[9];
  SamplerState blend = SamplerDescriptorHeap[1];
  Bound[i] = Push.base + numbers[i] * settings.scale + image.SampleLevel(blend, settings.uv, 0).r +
             texels[0].r + Tints[1].SampleLevel(Nearest, 0, 0).g;

  RWByteAddressBuffer bytes = ResourceDescriptorHeap[2];
  uint size;
  bytes.GetDimensions(size);
  bytes.Store(4 * i, size);

  RWTexture2D<uint> counts = ResourceDescriptorHeap[3];
  InterlockedAdd(counts[uint2(i / 2, 0)], 1);

  AppendStructuredBuffer<int> list = ResourceDescriptorHeap[6];
  list.Append(8);
}

// CHECK: error: the shader may take ResourceDescriptorHeap[1] as several types; name one of
// CHECK-SAME: RWStructuredBuffer.uint[1], StructuredBuffer.float[1]
// CHECK: error: the shader never takes SamplerDescriptorHeap[0]
[numthreads(1, 1, 1)]
void Either(uint group : SV_GroupID) {
  RWStructuredBuffer<uint> indices = ResourceDescriptorHeap[group];
  StructuredBuffer<float> numbers = ResourceDescriptorHeap[indices[0]];
  // CHECK: :[[@LINE+1]]:{{.*}} error: thread 0 reads outside %ResourceDescriptorHeap
  indices[0] = numbers[0];
}

// Two types at one index are one buffer, and what the shader never takes is not shown.
// TWICE: ResourceDescriptorHeap[1] = 2,2
// TWICE: ResourceDescriptorHeap[1] = 2,2
[numthreads(1, 1, 1)]
void Twice() {
  RWStructuredBuffer<uint> words = ResourceDescriptorHeap[1];
  RWByteAddressBuffer bytes = ResourceDescriptorHeap[1];
  words[0] = 1;
  bytes.Store(0, 2);
  words[1] = words[0];
}

[numthreads(1, 1, 1)]
void Far() {
  StructuredBuffer<uint> indices = ResourceDescriptorHeap[70000];
  RWStructuredBuffer<int> target = ResourceDescriptorHeap[indices[0]];
  target[0] = 7;
}

// What is not set holds zeros at any constant index, and so does its counter.
[numthreads(1, 1, 1)]
void Unset() {
  AppendStructuredBuffer<int> list = ResourceDescriptorHeap[9];
  list.Append(8);
}
