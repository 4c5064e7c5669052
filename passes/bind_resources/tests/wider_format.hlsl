// A written texel has all the components of its image's format.
//
// RUN: weft -T cs_6_0 %s | FileCheck %s

[[vk::image_format("rgba16f")]] RWTexture1D<float3> Color;
[[vk::image_format("rg8ui")]] RWTexture1D<uint> Mask;
[[vk::image_format("r11g11b10f")]] RWTexture1D<float3> Exact;

// CHECK-DAG: [[COLOR:%.+]] = OpConstantComposite %v4float %float_1 %float_2 %float_3 %float_0
// CHECK-DAG: [[MASK:%.+]] = OpConstantComposite %v2uint %uint_7 %uint_0
// CHECK-DAG: [[EXACT:%.+]] = OpConstantComposite %v3float
// CHECK: OpImageWrite {{.*}} [[COLOR]]
// CHECK: OpImageWrite {{.*}} [[MASK]]
// CHECK: OpImageWrite {{.*}} [[EXACT]]
[numthreads(1, 1, 1)]
void main() {
  Color[0] = float3(1, 2, 3);
  Mask[0] = 7;
  Exact[0] = float3(4, 5, 6);
}
