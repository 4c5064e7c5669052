// RUN: weft -T ps_6_0 %s | FileCheck %s
// RUN: not weft -T ps_6_0 -DFORMAT='"r32i"' %s 2>&1 | FileCheck %s --check-prefix=FORMAT

#ifndef FORMAT
#define FORMAT "rgba8"
#endif

// CHECK-DAG: OpTypeImage %int 1D 2 1 0 2 Rg32i
RWTexture1DArray<int2> pairs;
// CHECK-DAG: OpTypeImage %float 2D 2 0 0 2 Rgba16f
// CHECK-DAG: OpDecorate %halves Coherent
globallycoherent RWTexture2D<half4> halves;
// CHECK-DAG: OpTypeImage %float Buffer 2 0 0 2 Rgba8
// FORMAT: error: image format 'r32i' does not hold 'float'
[[vk::image_format(FORMAT)]] RWBuffer<float4> bytes;
// CHECK-DAG: OpTypeImage %uint 2D 2 0 1 1 Unknown
Texture2DMS<uint> samples;
// CHECK-DAG: OpTypeImage %float SubpassData 2 0 0 2 Unknown
// CHECK-DAG: OpDecorate %earlier InputAttachmentIndex 2
[[vk::input_attachment_index(2)]] SubpassInput earlier;

// CHECK-DAG: [[CUBE:%.+]] = OpTypeImage %float Cube 2 0 0 1 Unknown
// CHECK-DAG: [[BOTH:%.+]] = OpTypeSampledImage [[CUBE]]
// CHECK-DAG: OpTypePointer UniformConstant [[BOTH]]
// CHECK-NOT: OpTypeSampler
[[vk::combinedImageSampler]] TextureCube sky : register(t9);
[[vk::combinedImageSampler]] SamplerState sky_sampler : register(s9);

float4 main() : SV_Target {
  const uint2 at = 0;
  return pairs[at].x + halves[at] + bytes[0] + samples.Load(at, 0) + earlier.SubpassLoad() +
         sky.Sample(sky_sampler, 1);
}
