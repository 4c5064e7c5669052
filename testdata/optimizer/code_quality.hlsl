// What the source spells at length comes out short, and debug information changes none of it.
//
// RUN: weft -T cs_6_0 %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s
// RUN: weft -T cs_6_0 -fspv-debug=vulkan-with-source --verify-each %s -Fo %t.spv && spirv-dis %t.spv | grep -v 'OpExtInst %%void' | FileCheck %s
// RUN: weft -T cs_6_0 -Gis %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=STRICT

struct Material {
  float4 color;
  float weights[16];
  float4x4 unused;
};

StructuredBuffer<Material> Materials;
RWStructuredBuffer<float4> Out;

Material Load(uint index) { return Materials[index]; }
float4 Reverse(float4 v) { return v.wzyx; }

// CHECK: OpDecorate [[PRODUCT:%[0-9]+]] NoContraction
// CHECK-NEXT: OpDecorate [[SUM:%[0-9]+]] NoContraction
// CHECK-NOT: NoContraction
// CHECK: OpFunction
// CHECK-NOT: {{OpVariable|OpFunctionCall|OpBranch|OpLoad %(Material|mat)}}
// CHECK: [[COLOR:%[0-9]+]] = OpLoad %v4float
// CHECK-NOT: {{OpLoad %v4float|OpVectorShuffle|OpFMul}}
// CHECK: OpVectorShuffle %v4float [[COLOR]] [[COLOR]] 2 3 0 1
// CHECK-NOT: {{OpLoad %v4float|OpVectorShuffle|OpBranch}}
// CHECK: [[PRODUCT]] = OpFMul %float
// CHECK-NEXT: [[SUM]] = OpFAdd %float [[PRODUCT]]
// CHECK-NOT: {{OpLoad %v4float|OpVectorShuffle|OpBranch}}
// CHECK: OpFunctionEnd

// STRICT-COUNT-3: NoContraction
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  const Material material = Load(id.x);
  Out[0] = Reverse(material.color).yxwz * 1;
  float weight = material.weights[id.y];
  if (weight < 0) weight = 0;
  precise float exact = weight * weight + weight;
  Out[1] = Load(id.x).color * exact;
}
