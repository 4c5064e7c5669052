// A payload goes from the amplification shader to the mesh shader, whose threads write one vertex
// each, a piece at a time.
// RUN: weft -fspv-entrypoint-name=main -fspv-target-env=vulkan1.3 -T as_6_5 -E Amplify %s -Fo %t.as
// RUN: weft -fspv-entrypoint-name=main -fspv-target-env=vulkan1.3 -T ms_6_5 -E Mesh -fvk-invert-y %s -Fo %t.ms
// RUN: weft -fspv-entrypoint-name=main -fspv-target-env=vulkan1.3 -T ps_6_5 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 1 %t.as %t.ms %t.ps | FileCheck %s
// RUN: weft -fspv-debug=steps -fspv-target-env=vulkan1.3 -T ms_6_5 -E Mesh %s -Fo %t.steps

// CHECK: row 0: (0.5 3.5 42 1) (1.5 3.5 42 1) (2.5 3.5 42 1) (3.5 3.5 42 1)
// CHECK: row 3: (0.5 0.5 42 1) (1.5 0.5 42 1) (2.5 0.5 42 1) (3.5 0.5 42 1)

#include "common.hlsli"

struct Payload {
  uint values[3];
};
struct Data {
  float4 position : SV_Position;
  float2 pixel : PIXEL;
  uint value : VALUE;
  bool yes : YES;
};

groupshared Payload outgoing;

[numthreads(3, 1, 1)]
void Amplify(uint thread : SV_GroupIndex) {
  outgoing.values[thread] = 40 + thread;
  DispatchMesh(1, 1, 1, outgoing);
}

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void Mesh(uint thread : SV_GroupIndex, in payload Payload incoming, out vertices Data data[3],
          out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  for (uint i = 0; i < 4; ++i) data[thread].position[i] = Corner(thread)[i];
  data[thread].pixel = InPixels(Corner(thread));
  data[thread].value = incoming.values[2];
  data[thread].yes = true;
  if (thread == 0) triangles[0] = uint3(0, 1, 2);
}

float4 Pixel(Data data) : SV_Target { return float4(data.pixel, data.value, data.yes); }
