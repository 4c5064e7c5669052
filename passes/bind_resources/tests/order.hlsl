// RUN: weft -T ps_6_0 %s | FileCheck %s
// RUN: weft -T ps_6_0 -fvk-t-shift 10 0 -fvk-t-shift 20 2 -fvk-s-shift 30 all \
// RUN:   -fvk-auto-shift-bindings -fvk-bind-globals 9 8 %s | FileCheck %s --check-prefix=SHIFTED
// RUN: weft -T ps_6_0 -auto-binding-space 5 -fspv-preserve-bindings %s \
// RUN:   | FileCheck %s --check-prefix=KEPT

Texture2D unused;
SamplerState implicit;
float4 loose;
Texture2D registered : register(t1);
Texture2D spaced : register(t1, space2);
Texture2D only_space[2][3] : register(space2);
[[vk::binding(3)]] Texture2D bound : register(t7, space7);

// CHECK-NOT: %unused
// CHECK-DAG: OpDecorate %implicit Binding 2
// CHECK-DAG: OpDecorate %_Globals Binding 4
// CHECK-DAG: OpDecorate %registered Binding 1
// CHECK-DAG: OpDecorate %spaced DescriptorSet 2
// CHECK-DAG: OpDecorate %only_space DescriptorSet 2
// CHECK-DAG: OpDecorate %only_space Binding 0
// CHECK-DAG: OpDecorate %bound DescriptorSet 0
// CHECK-DAG: OpDecorate %bound Binding 3
// CHECK-DAG: OpTypeArray {{.*}} %uint_6

// SHIFTED-DAG: OpDecorate %implicit Binding 30
// SHIFTED-DAG: OpDecorate %_Globals DescriptorSet 8
// SHIFTED-DAG: OpDecorate %_Globals Binding 9
// SHIFTED-DAG: OpDecorate %registered Binding 11
// SHIFTED-DAG: OpDecorate %spaced Binding 21
// SHIFTED-DAG: OpDecorate %only_space Binding 20
// SHIFTED-DAG: OpDecorate %bound Binding 3

// KEPT-DAG: OpDecorate %unused DescriptorSet 5
// KEPT-DAG: OpDecorate %unused Binding 0
// KEPT-DAG: OpDecorate %bound DescriptorSet 5
// KEPT-DAG: OpDecorate %spaced DescriptorSet 2

float4 main() : SV_Target {
  return registered.Sample(implicit, 0) + spaced[uint2(0, 0)] + only_space[1][2][uint2(0, 0)] +
         bound[uint2(0, 0)] + loose;
}
