// Everything that a vertex shader writes arrives in the pixel shader.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex -pack-optimized -O0 %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel -pack-optimized -O0 %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s

// CHECK: row 0: (0.5 0.5 17 7) (1.5 0.5 27 7) (2.5 0.5 17 7) (-1 -1 -1 -1)
// CHECK: row 3: (0.5 3.5 17 7) (1.5 3.5 27 7) (2.5 3.5 17 7) (-1 -1 -1 -1)

#include "common.hlsli"

struct Base {
  float4 position : sv_position;
  float4 pixel : PIXEL;
};
struct Pair {
  nointerpolation float2x2 m;  // as the integers that are packed beside it
  int numbers[2];
};
struct Data : Base {
  Pair pair : PAIR;
  bool yes : YES;
  float clip : SV_ClipDistance;
};

Data Vertex(uint id : SV_VertexID) {
  Data data;
  data.position = Corner(id);
  data.pixel = InPixels(data.position).xyxy;
  data.pair.m = float2x2(1, 2, 7, 4);
  data.pair.numbers[0] = 10;
  data.pair.numbers[1] = 20;
  data.yes = true;
  data.clip = 3 - data.pixel.x;
  return data;
}

float4 Pixel(Data data) : SV_Target {
  uint column = data.position.x;
  return float4(data.pixel.xy, data.pair.numbers[column % 2] + (data.yes ? 7 : 0), data.pair.m._21);
}
