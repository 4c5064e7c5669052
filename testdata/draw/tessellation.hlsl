// The patch constant function sees all control points, and the domain shader finds what the hull
// shader wrote though it names its inputs in another order.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T hs_6_0 -E Hull %s -Fo %t.hs
// RUN: weft -fspv-entrypoint-name=main -T ds_6_0 -E Domain %s -Fo %t.ds
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.hs %t.ds %t.ps | FileCheck %s

// CHECK: row 0: (0.5 0.5 36 2) (1.5 0.5 36 2) (2.5 0.5 36 2) (3.5 0.5 36 2)
// CHECK: row 3: (0.5 3.5 36 2) (1.5 3.5 36 2) (2.5 3.5 36 2) (3.5 3.5 36 2)

#include "common.hlsli"

struct Input {
  uint id : ID;
};
struct Point {
  float4 corner : CORNER;
  float weight : WEIGHT;
};
struct Constants {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float sum : SUM;
};

uint Vertex(uint id : SV_VertexID) : ID { return id; }

Constants Patch(InputPatch<Input, 3> inputs, const OutputPatch<Point, 3> points) {
  Constants constants = {2, 2, 2, 2, inputs[1].id + inputs[2].id};
  for (int i = 0; i < 3; ++i) constants.sum += points[i].weight;
  return constants;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("Patch")]
Point Hull(InputPatch<Input, 3> inputs, uint index : SV_OutputControlPointID) {
  Point result = {Corner(inputs[index].id), 10 + index};
  return result;
}

[domain("tri")]
float4 Domain(Constants constants, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points,
              out float4 color : COLOR) : SV_Position {
  float4 position = at.x * points[0].corner + at.y * points[1].corner + at.z * points[2].corner;
  color = float4(InPixels(position), constants.sum, constants.inside);
  return position;
}

// A GPU snaps the new vertices to its grid.
float4 Pixel(float4 color : COLOR) : SV_Target { return round(color * 64) / 64; }
