// -fvk-invert-y turns the picture over, and -fvk-use-dx-position-w gives w rather than 1 / w.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s --check-prefix=VULKAN
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex -fvk-invert-y %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel -fvk-use-dx-position-w %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s --check-prefix=DX

// VULKAN: row 0: (0.5 0.5 0.5 0.25)
// DX: row 0: (0.5 3.5 0.5 4)

#include "common.hlsli"

void Vertex(uint id : SV_VertexID, out float4 position : SV_Position, out float2 pixel : PIXEL) {
  position = Corner(id) * 4;
  pixel = InPixels(Corner(id));
}

float4 Pixel(float4 position : SV_Position, float2 pixel : PIXEL) : SV_Target {
  return float4(pixel, position.yw);
}
