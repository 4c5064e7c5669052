// Reflection agrees with the binary, and has the semantics with or without -fspv-reflect.
// RUN: for flags in -fspv-reflect -fspv-target-env=vulkan1.3; do \
// RUN:   weft -T ps_6_0 $flags %s -Fo %t.spv -Fre %t.json && \
// RUN:   python3 %S/Inputs/check_reflection.py %t.json %t.spv | FileCheck %s || exit 1; done
// CHECK:     entry name=main execution_model=Fragment
// CHECK-DAG: stage {{.*}} semantic=SV_Position built_in=FragCoord type=float4
// CHECK-DAG: stage {{.*}} semantic=TEXCOORD3 location=0 component=0 type=float2
// CHECK-DAG: stage {{.*}} semantic=SV_Target1 location=1 component=0 type=float4
// CHECK-DAG: name=Camera set=2 binding=1 kind=uniform_buffer count=1 writable=False type=struct
// CHECK-DAG: name=Lights set=0 binding=3 kind=storage_buffer count=1 writable=False
// CHECK-DAG: name=Textures set=1 binding=0 kind=sampled_image count=0 {{.*}}'dim': '2D', 'arrayed': True
// CHECK-DAG: name=Samplers set=0 binding=4 kind=sampler count=2
// CHECK-DAG: name=Hits set=0 binding=5 kind=storage_image count=1 writable=True {{.*}}'format': 'R32ui'
// CHECK-DAG: push_constants name=Push type=struct
// CHECK-DAG: specialization_constants name=Gain id=7 default=-1.5 type=float
// CHECK-DAG: member name=View offset=0 type=float3x4 matrix_stride=16 row_major=True
// CHECK-DAG: member name=Weights offset=48 type=float array=[{'count': 2, 'stride': 16}]
// CHECK-DAG: member name=range offset=12 type=int

// RUN: weft -T cs_6_0 -E compute %s -Fo %t.spv -Fre %t.json
// RUN: python3 %S/Inputs/check_reflection.py %t.json %t.spv | FileCheck %s --check-prefix=COMPUTE
// COMPUTE: workgroup_size=[8, 4, 2]

struct Light {
  float3 colour;
  int range;
};
struct Pushed {
  uint texture_index;
};

cbuffer Camera : register(b1, space2) {
  row_major float3x4 View;
  float Weights[2];
}
StructuredBuffer<Light> Lights : register(t3);
Texture2DArray Textures[] : register(t0, space1);
SamplerState Samplers[2] : register(s4);
RWTexture2D<uint> Hits : register(u5);
[[vk::push_constant]] Pushed Push;
[[vk::constant_id(7)]] const float Gain = -1.5;

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD3) : SV_Target1 {
  Hits[position.xy] = Lights[0].range;
  return Textures[Push.texture_index].Sample(Samplers[1], mul(View, uv.xyxy)) * Weights[1] * Gain;
}

[numthreads(8, 4, 2)]
void compute() { Hits[uint2(0, 0)] = 1; }
