// RUN: compile() { weft -T cs_6_6 -fspv-use-descriptor-heap --verify-each "$@" %s; }
// RUN: compile -fspv-target-env=vulkan1.3 | FileCheck %s --implicit-check-not=NonUniform
// RUN: compile -O0 -Fo %t -Fre %t.json && compile -fspv-target-env=vulkan1.2 -fspv-debug=vulkan -Fo %t
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// RUN: compile -fspv-target-env=vulkan1.3 -E Coherent -fspv-use-vulkan-memory-model | FileCheck %s --check-prefix=COHERENT
// RUN: (! compile -E Coherent) 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: compile -E Counted -fvk-bind-counter-heap 5 1 | FileCheck %s --check-prefix=COUNTED

// CHECK-DAG: OpExtension "SPV_EXT_descriptor_heap"
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap BuiltIn ResourceHeapEXT
// CHECK-DAG: OpDecorate %SamplerDescriptorHeap BuiltIn SamplerHeapEXT
// CHECK-DAG: OpDecorate %{{[0-9]+}} Aliased
// CHECK-DAG: OpDecorate %Bound Binding 0

// Images and buffers have one stride, that of the larger.
// CHECK-DAG: OpDecorateId %_runtimearr_{{.*}} ArrayStrideIdEXT [[STRIDE:%[0-9]+]]
// CHECK:     [[IMAGE:%[0-9]+]] = OpConstantSizeOfEXT
// CHECK:     [[BUFFER:%[0-9]+]] = OpConstantSizeOfEXT
// CHECK:     [[STRIDE]] = OpSpecConstantOp %uint Select %{{[0-9]+}} [[IMAGE]] [[BUFFER]]

// JSON:      "heaps": [
// JSON:        "name": "ResourceDescriptorHeap",
// JSON-NEXT:   "kind": "uniform_buffer",
// JSON:        "name": "SamplerDescriptorHeap",
// JSON:      "name": "type.ConstantBuffer.Settings"

struct Settings {
  float2 uv;
};
RWStructuredBuffer<float4> Bound;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  // CHECK: OpBufferPointerEXT %_ptr_Uniform_
  ConstantBuffer<Settings> settings = ResourceDescriptorHeap[0];
  Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(i + 4)];
  SamplerState nearest = SamplerDescriptorHeap[1];
  // CHECK: OpImageSampleExplicitLod
  Bound[i] = image.SampleLevel(nearest, settings.uv, 0);

  // CHECK: [[BLOCK:%[0-9]+]] = OpBufferPointerEXT %_ptr_StorageBuffer_
  // CHECK: OpArrayLength %uint [[BLOCK]] 0
  RWByteAddressBuffer bytes = ResourceDescriptorHeap[2];
  uint size;
  bytes.GetDimensions(size);
  bytes.Store(4 * i, size);

  // CHECK: [[TEXEL:%[0-9]+]] = OpUntypedImageTexelPointerEXT
  // CHECK: OpAtomicIAdd %uint [[TEXEL]]
  RWTexture2D<uint> counts = ResourceDescriptorHeap[3];
  InterlockedAdd(counts[uint2(i, 0)], 1);
}

// COHERENT: OpLoad {{.*}} MakePointerVisible
// COHERENT: OpImageWrite {{.*}} MakeTexelAvailable
[numthreads(1, 1, 1)]
void Coherent() {
  globallycoherent RWStructuredBuffer<float> numbers = ResourceDescriptorHeap[0];
  // ERROR: :[[@LINE+1]]:{{.*}} error: {{.*}} a coherent image from the heap needs -fspv-use-vulkan-memory-model
  globallycoherent RWTexture1D<float> row = ResourceDescriptorHeap[1];
  row[0] = numbers[0];
}

// COUNTED-DAG: OpDecorate %counter_var_ResourceDescriptorHeap DescriptorSet 1
// COUNTED-DAG: OpDecorate %counter_var_ResourceDescriptorHeap Binding 5
[numthreads(1, 1, 1)]
void Counted() {
  AppendStructuredBuffer<float> list = ResourceDescriptorHeap[0];
  list.Append(1);
}
