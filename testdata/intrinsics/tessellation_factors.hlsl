// Process*TessFactors*, which take the entry point's partitioning. A compute shader lets them run.
// RUN: weft sim -T cs_6_0 -no-warnings -DSPACING='"integer"' -E Whole %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_0 -no-warnings -DSPACING='"fractional_even"' -E Even %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_0 -no-warnings -DSPACING='"fractional_odd"' -E Odd %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

static float4 edges;
static float2 rounded, unrounded;

[partitioning(SPACING)] [numthreads(1, 1, 1)]
void Whole() {
  ProcessTriTessFactorsAvg(In(float3(0.5, 2.5, 100)), 0.1, edges.xyz, rounded.x, unrounded.x);
  EXPECT(edges.xyz, float3(1, 3, 64));
  EXPECT_NEAR(float2(rounded.x, unrounded.x), float2(4, 3.45));
  ProcessQuadTessFactorsMin(In(float4(9, 4.5, 6, 7)), 2, edges, rounded, unrounded);
  EXPECT(float4(rounded, unrounded), float4(5, 5, 4.5, 4.5));
  ProcessIsolineTessFactors(In(2.5), 70, edges.x, edges.y);
  EXPECT(edges.xy, float2(3, 64));
  FINISH;
}

[partitioning(SPACING)] [numthreads(1, 1, 1)]
void Even() {
  Process2DQuadTessFactorsMax(In(float4(1, 3, 9, 5.5)), float2(0.5, 0.5), edges, rounded, unrounded);
  EXPECT(edges, float4(2, 3, 9, 5.5));
  EXPECT(float4(rounded, unrounded), float4(2, 4.5, 2, 4.5));
  FINISH;
}

[partitioning(SPACING)] [numthreads(1, 1, 1)]
void Odd() {
  ProcessTriTessFactorsMin(In(float3(1, 2, 3)), 1, edges.xyz, rounded.x, unrounded.x);
  EXPECT_NEAR(rounded.x, 2);
  ProcessQuadTessFactorsMax(In(float4(8, 1, 1, 64)), 0, edges, rounded, unrounded);
  EXPECT(float3(edges.w, rounded), float3(63, 3, 3));
  Process2DQuadTessFactorsAvg(In(float4(1, 2, 9, 11)), 1, edges, rounded, unrounded);
  EXPECT(rounded, float2(3, 10));
  FINISH;
}
