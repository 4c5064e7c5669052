// Sampling, derivatives, evaluation at an offset, and discard.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel -fspv-target-env=vulkan1.3 %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s

// The discarded pixel still helps its neighbour to a derivative.
// CHECK: row 0: (-1 -1 -1 -1) (1 2 1.25 5) (5 6 2.25 5) (5 6 3.25 5)
// CHECK: row 2: (9 2 0.25 5) (9 2 1.25 5) (13 6 2.25 5) (13 6 3.25 5)

#include "common.hlsli"

cbuffer Constants { float3 first; float2 second; };
Texture2D colors;
SamplerState nearest;

float4 Vertex(uint id : SV_VertexID, out float2 pixel : PIXEL) : SV_Position {
  pixel = InPixels(Corner(id));
  return Corner(id);
}

float QuarterLeft(float value) { return EvaluateAttributeSnapped(value, int2(-4, 0)); }

float4 Pixel(float2 pixel : PIXEL) : SV_Target {
  if (all(pixel < 1)) discard;
  return float4(colors.Sample(nearest, pixel / 4).y, ddx_fine(pixel.x * pixel.x),
                QuarterLeft(pixel.x), second.y);
}
