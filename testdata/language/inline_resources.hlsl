// A global that inline SPIR-V puts among the descriptors takes a binding.
// RUN: weft -T cs_6_0 -fvk-auto-shift-bindings %s 2>&1 | FileCheck %s

// CHECK:     warning: 'Private' is private, and takes no binding
// CHECK-DAG: OpDecorate %First Binding 0
// CHECK-DAG: OpDecorate %Chosen DescriptorSet 1
// CHECK-DAG: OpDecorate %Chosen Binding 3
// CHECK-DAG: OpDecorate %Second Binding 1
// CHECK-DAG: OpDecorate %Third Binding 3

using Sampler = vk::SpirvOpaqueType</* OpTypeSampler */ 26>;
#define DESCRIPTOR [[vk::ext_storage_class(/* UniformConstant */ 0)]]

RWBuffer<uint> First;
DESCRIPTOR Sampler Second;
DESCRIPTOR [[vk::binding(3, 1)]] Sampler Chosen;
DESCRIPTOR Sampler Unused;
RWBuffer<uint> Third;
Sampler Private : register(s7);

[[vk::ext_instruction(/* OpCopyObject */ 83)]] Sampler Copy(Sampler sampler);

[numthreads(1, 1, 1)]
void main() {
  Copy(Second);
  Copy(Chosen);
  First[0] = Third[0];
}
