// The capabilities that the grammar does not imply: each entry point gets these and no others.
// RUN: declared() { weft %s -T $1_6_6 -E $2 -fspv-target-env=vulkan${3:-1.2} -enable-16bit-types \
// RUN:   | sed -n 's/.*Op\(Capability\|Extension\)//p' | xargs echo $2: ; }
// RUN: (declared cs plain; declared cs narrow; declared cs narrow 1.0; declared cs images; \
// RUN:  declared cs bindless; declared cs bindless 1.1; declared cs address; declared cs query; \
// RUN:  declared vs layer; declared vs layer 1.1; declared ps ordered) | FileCheck %s --match-full-lines

RWStructuredBuffer<float> Out;
RWStructuredBuffer<double> Unused;
uint Index;

// CHECK: plain: Shader
[numthreads(1, 1, 1)] void plain() { Out[0] = 1; }

// CHECK: narrow: Shader Float16 Int16 StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess
// CHECK: narrow: {{.*}} SPV_KHR_16bit_storage
RWStructuredBuffer<half> Halves;
cbuffer Short { int16_t Count; }
[numthreads(1, 1, 1)] void narrow() { Halves[0] += Count; }

// CHECK: images: Shader Sampled1D Image1D SampledCubeArray StorageImageExtendedFormats StorageImageWriteWithoutFormat
TextureCubeArray Cubes;
SamplerState Sampler;
RWTexture1D<float2> Line;
[[vk::image_format("unknown")]] RWTexture2D<float4> Any;
[numthreads(1, 1, 1)] void images() { Any[uint2(0, 0)] = Cubes.SampleLevel(Sampler, Line[0].xyxy, 0); }

// CHECK: bindless: Shader ShaderNonUniform RuntimeDescriptorArray SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
// CHECK: bindless: {{.*}} SPV_EXT_descriptor_indexing
Texture2D<float> Textures[];
RWByteAddressBuffer Buffers[4];
[numthreads(4, 1, 1)] void bindless(uint i : SV_GroupIndex) {
  Buffers[NonUniformResourceIndex(i)].Store(0, Textures[NonUniformResourceIndex(i)][uint2(0, 0)]);
}

// CHECK: address: Shader Int64 PhysicalStorageBufferAddresses
[numthreads(1, 1, 1)] void address() { Out[0] = vk::RawBufferLoad<float>(Index); }

// CHECK: query: Shader RayQueryKHR RayTraversalPrimitiveCullingKHR SPV_KHR_ray_query
RaytracingAccelerationStructure Scene;
[numthreads(1, 1, 1)] void query() {
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> rays;
  rays.TraceRayInline(Scene, 0, 255, (RayDesc)1);
  Out[0] = rays.Proceed();
}

// CHECK: layer: Shader ShaderLayer
// CHECK: layer: Shader ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer
uint layer() : SV_RenderTargetArrayIndex { return Index; }

// CHECK: ordered: Shader FragmentShaderPixelInterlockEXT SPV_EXT_fragment_shader_interlock
RasterizerOrderedStructuredBuffer<float> Ordered;
void ordered() { Ordered[0] += 1; }
