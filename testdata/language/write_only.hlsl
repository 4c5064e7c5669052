// A mesh shader's outputs are never read, wherever they are passed. A store names its sample.
// RUN: weft -T ms_6_5 -fspv-target-env=vulkan1.3 %s | FileCheck %s --check-prefix=MESH
// RUN: weft -T ms_6_5 -fspv-target-env=vulkan1.3 -O0 %s -Fo %t.spv
// RUN: weft -T cs_6_7 -E Samples %s | FileCheck %s

struct Vertex {
  float4 position : SV_Position;
  float3 color : COLOR;
  float2 uv : UV;
};
StructuredBuffer<float4> Weights;

void Sometimes(uint i, out float2 value) {
  if (i != 0) value = i;
}
void Sum(uint count, out float4 sum) {
  sum = 0;
  for (uint i = 0; i < count; ++i) sum += Weights[i];
}
void Place(uint i, out Vertex all[3]) { Sum(i, all[i].position); }
// This reads back what it wrote, and leaves the rest of the vertex alone.
void Shade(uint count, out Vertex vertex) {
  vertex.color = 0;
  for (uint i = 0; i < count; ++i) vertex.color += Weights[i].xyz;
}

// MESH: OpAccessChain {{.*}} %out_var_SV_Position
// MESH-NOT: OpAccessChain {{.*}} %out_var_SV_Position

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex v[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  Place(i, v);
  Shade(i, v[i]);
  Sometimes(i, v[i].color.zx);
  v[i].color.y = (v[i].uv = Weights[i].xy).y;
  triangles[0] = uint3(0, 1, 2);
}

RWTexture2DMS<float4> Image;

// CHECK: OpImageRead {{.*}} Sample %{{u?}}int_2
// CHECK: OpImageWrite {{.*}} Sample %{{u?}}int_2
[numthreads(1, 1, 1)]
void Samples(uint2 at : SV_DispatchThreadID) { Image.sample[2][at] += 1; }
