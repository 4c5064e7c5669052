// Vulkan wants NonUniform on the operand of the access itself: the sampled image, or the pointer.
// RUN: weft -T ps_6_0 -fspv-target-env=vulkan1.2 %s > %t
// RUN: cat %t %t | FileCheck %s

// CHECK: [[SAMPLED:%.+]] = OpSampledImage
// CHECK: OpImageSampleImplicitLod %v4float [[SAMPLED]]
// CHECK: [[ELEMENT:%.+]] = OpAccessChain %_ptr_StorageBuffer_v4float %Buffers
// CHECK: [[RETURNED:%.+]] = OpAccessChain %_ptr_StorageBuffer_v4float %Buffers
// CHECK: [[PLAIN:%.+]] = OpAccessChain %_ptr_StorageBuffer_v4float %Buffers
// CHECK: OpFunctionEnd
// CHECK: OpDecorate [[SAMPLED]] NonUniform
// CHECK: OpDecorate [[ELEMENT]] NonUniform
// CHECK: OpDecorate [[RETURNED]] NonUniform
// CHECK-NOT: OpDecorate [[PLAIN]] NonUniform

Texture2D Textures[];
StructuredBuffer<float4> Buffers[];
SamplerState Sampler;
uint Everywhere;

[noinline] uint Next(uint index) { return NonUniformResourceIndex(index + 1); }

float4 main(float2 uv : UV, nointerpolation uint index : INDEX) : SV_Target {
  const uint mine = NonUniformResourceIndex(index);
  float4 color = Textures[mine + 1].Sample(Sampler, uv);
  color += Buffers[mine][0];
  color += Buffers[Next(index)][0];
  return color + Buffers[Everywhere][1];
}
