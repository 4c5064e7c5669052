// An array of matrices that are not square moves through a device address an element at a time.
// SPIRV-Tools would refuse the layout under a pointer to the whole array.
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.2 %s | FileCheck %s
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.2 -O0 %s -Fo %t.spv

// CHECK: [[FROM0:%.+]] = OpAccessChain {{%.+}} [[FROM:%.+]] %uint_0 %uint_0{{$}}
// CHECK: [[FIRST:%.+]] = OpLoad {{%.+}} [[FROM0]] Aligned 16
// CHECK: [[FROM1:%.+]] = OpAccessChain {{%.+}} [[FROM]] %uint_0 %uint_1{{$}}
// CHECK: [[SECOND:%.+]] = OpLoad {{%.+}} [[FROM1]] Aligned 8
// CHECK: [[TO0:%.+]] = OpAccessChain {{%.+}} [[TO:%.+]] %uint_0 %uint_0{{$}}
// CHECK: OpStore [[TO0]] [[FIRST]] Aligned 16
// CHECK: [[TO1:%.+]] = OpAccessChain {{%.+}} [[TO]] %uint_0 %uint_1{{$}}
// CHECK: OpStore [[TO1]] [[SECOND]] Aligned 8

struct Joint {
  float2 weights;
  float2x4 frame;
};

struct Rig {
  Joint joints[2];
  float2x3 warps[2][3];
};

struct Constants {
  vk::BufferPointer<Rig, 16> from;
  vk::BufferPointer<Rig, 16> to;
};
[[vk::push_constant]] Constants Push;

[numthreads(1, 1, 1)]
void main() {
  Push.to.Get().joints = Push.from.Get().joints;
  Push.to.Get().warps = Push.from.Get().warps;
}
