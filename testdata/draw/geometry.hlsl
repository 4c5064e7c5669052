// A geometry shader turns a triangle into the left half of the target, through a function.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T gs_6_0 -E Geometry %s -Fo %t.gs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.gs %t.ps | FileCheck %s

// CHECK: row 0: (0.5 0.5 210 9) (1.5 0.5 210 9) (-1 -1 -1 -1) (-1 -1 -1 -1)
// CHECK: row 3: (0.5 3.5 210 9) (1.5 3.5 210 9) (-1 -1 -1 -1) (-1 -1 -1 -1)

#include "common.hlsli"

struct Input {
  uint id : ID;
};
struct Output {
  float4 position : SV_Position;
  float2 pixel : PIXEL;
  uint digits : DIGITS;
  uint primitive : SV_PrimitiveID;
};

Input Vertex(uint id : SV_VertexID) {
  Input input = {id};
  return input;
}

void Emit(inout TriangleStream<Output> stream, float2 at, uint digits) {
  Output output = {float4(at, 0, 1), InPixels(at.xyxy), digits, 9};
  stream.Append(output);
}

[maxvertexcount(4)]
void Geometry(triangle Input corners[3], inout TriangleStream<Output> stream) {
  uint digits = corners[2].id * 100 + corners[1].id * 10 + corners[0].id;
  for (int i = 0; i < 4; ++i) Emit(stream, float2(i % 2 - 1, i / 2 * 2 - 1), digits);
  stream.RestartStrip();
}

float4 Pixel(Output input) : SV_Target { return float4(input.pixel, input.digits, input.primitive); }
