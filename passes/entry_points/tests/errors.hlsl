// RUN: for entry in Missing Misplaced Twice Partial Overlap Smooth Wide Dual Object Depths; do \
// RUN:   not weft -T ps_6_0 -E $entry %s 2>&1; done | FileCheck %s
// RUN: (not weft -T cs_6_0 -E NoSize %s; not weft -T vs_6_0 -E Short %s; \
// RUN:  not weft -T hs_6_0 -E Power %s; not weft -T gs_6_0 -E Line %s; \
// RUN:  not weft -T ms_6_5 -E Pairs %s) 2>&1 | FileCheck %s --check-prefix=STAGES

// CHECK: :[[@LINE+1]]:20: error: 'x' needs a semantic, since it is a pixel shader's input
void Missing(float x) {}
// CHECK: error: semantic 'SV_VertexID' is not valid for a pixel shader's input
void Misplaced(uint x : SV_VertexID) {}
// CHECK: error: input semantic 'A1' is used more than once
void Twice(float x : A1, float y : A1) {}
// CHECK: error: 'y' needs a vk::location, since other inputs have one
void Partial([[vk::location(1)]] float x : A, float y : B) {}
// CHECK: error: location 2 is already taken by semantic 'A'
void Overlap([[vk::location(1)]] float2x2 x : A, [[vk::location(2)]] float y : B) {}
// CHECK: error: 'x' has type 'int', which allows no interpolation but 'nointerpolation'
void Smooth(linear int x : A) {}
// CHECK: error: SV_Depth has type 'float', not 'float2'
float2 Wide() : SV_Depth { return 0; }
// CHECK: error: vk::index is for dual-source blending
void Dual([[vk::location(1), vk::index(1)]] out float4 x : SV_Target) { x = 0; }
// CHECK: error: type 'SamplerState' cannot be a pixel shader's input
void Object(SamplerState x : A) {}
// CHECK: error: output semantic 'SV_DepthLessEqual' is used more than once
void Depths(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 0; }

struct Vertex {
  float4 position : SV_Position;
};

// STAGES: error: compute shader 'NoSize' needs [numthreads(X, Y, Z)]
void NoSize() {}
// STAGES: error: SV_Position has type 'float4', not 'float3'
float3 Short() : SV_Position { return 0; }
// STAGES: error: the Vulkan target cannot express [partitioning("pow2")]
[partitioning("pow2")] [outputcontrolpoints(3)] [outputtopology("point")] void Power() {}
// STAGES: error: a 'line' input is an array of 2
[maxvertexcount(1)] void Line(line Vertex v[3], inout PointStream<Vertex> s) {}
// STAGES: error: the indices of this topology have type 'uint3'
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void Pairs(out vertices Vertex v[3], out indices uint2 i[1]) {}
