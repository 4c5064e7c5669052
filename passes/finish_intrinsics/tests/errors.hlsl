// RUN: not weft -T vs_6_0 -E vertex %s 2>&1 | FileCheck %s --check-prefix=VERTEX
// RUN: not weft -T ps_6_0 -E pixel %s 2>&1 | FileCheck %s --check-prefix=PIXEL

Texture2D Image;
SamplerState Nearest;

float4 vertex(float2 uv : UV) : SV_Position {
  // VERTEX: errors.hlsl:[[@LINE+1]]:{{.*}} error: this needs derivatives
  float4 color = Image.Sample(Nearest, uv);
  // VERTEX: errors.hlsl:[[@LINE+1]]:{{.*}} error: only a pixel shader can discard or clip
  clip(uv);
  return color;
}

static uint total;

float4 pixel(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
  // PIXEL: errors.hlsl:[[@LINE+1]]:{{.*}} error: an atomic operation needs groupshared memory
  InterlockedAdd(total, 1);
  // PIXEL: errors.hlsl:[[@LINE+1]]:{{.*}} error: the offset of a texture sample must be a constant
  return Image.Sample(Nearest, uv, offset);
}
