// An amplification shader starts a mesh group for each row. Each makes a triangle for every pixel
// of its row, with values of the primitive's own, and culls or clips some.
// RUN: draw() { for stage in as_6_5:Amplify ms_6_5:Mesh ps_6_5:Pixel; do \
// RUN:     weft -fspv-entrypoint-name=main -fspv-target-env=vulkan1.3 "$@" -T ${stage%%:*} \
// RUN:       -E ${stage#*:} %s -Fo %t.${stage#*:} || return; \
// RUN:   done; LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 2 %t.Amplify %t.Mesh %t.Pixel; }
// RUN: draw | FileCheck %s && draw -O0 | FileCheck %s
// RUN: weft -fspv-target-env=vulkan1.3 -T ms_6_5 -E Mesh %s | FileCheck %s --check-prefix=IN-PLACE

// The threads do not copy the payload to index it.
// IN-PLACE:     %Mesh = OpFunction
// IN-PLACE-NOT: OpVariable

// CHECK: row 0: (0 10 4 100) (1 11 4 101) (2 12 4 102) (3 13 4 103)
// CHECK: row 1: (4 20 5 110) (-1 -1 -1 -1) (6 22 5 112) (7 23 5 113)
// CHECK: row 2: (8 30 6 120) (9 31 6 121) (-1 -1 -1 -1) (11 33 6 123)
// CHECK: row 3: (12 40 7 130) (13 41 7 131) (14 42 7 132) (-1 -1 -1 -1)

struct Row {
  uint y;
  bool is_short;
  float2x2 m;
};
struct Payload {
  Row rows[2];
};
struct Corner {
  float4 position : SV_Position;
  [[vk::location(0)]] float weights[2] : WEIGHTS;
  float clip : SV_ClipDistance;
};
struct Primitive {
  [[vk::location(2)]] uint2 tags : TAGS;
  uint id : SV_PrimitiveID;
  bool is_culled : SV_CullPrimitive;
};

cbuffer Numbers : register(b0) { float4 Four[2]; }

groupshared Payload outgoing;

[numthreads(1, 1, 1)]
void Amplify(uint group : SV_GroupID) {
  for (uint i = 0; i < 2; ++i) {
    const uint y = 2 * group + i;
    const Row row = {y, y == 3, 0, Four[1][y], 0, 0};
    outgoing.rows[i] = row;
  }
  DispatchMesh(1, 2, 1, outgoing);
}

groupshared uint ids[4];

Corner Make(uint index, Row row) {
  Corner corner;
  const uint x = index / 3;
  const float2 pixel = float2(x, row.y) + 0.25 + 0.75 * (index % 3 == uint2(1, 2));
  corner.position = float4(pixel / 2 - 1, 0, 1);
  corner.weights[0] = 10 * (row.y + 1) + x;
  corner.weights[1] = row.m._12;
  corner.clip = x == 2 && row.y == 2 ? -1 : 1;
  return corner;
}

[outputtopology("triangle")]
[numthreads(2, 2, 1)]
void Mesh(uint thread : SV_GroupIndex, uint2 group : SV_GroupID, in payload Payload payload,
          out vertices Corner corners[12], out indices uint3 triangles[4],
          out primitives Primitive own[4]) {
  const Row row = payload.rows[group.y];
  const uint count = 4 - row.is_short;
  SetMeshOutputCounts(3 * count, count);
  ids[3 - thread] = 4 * row.y + 3 - thread;
  GroupMemoryBarrierWithGroupSync();
  for (uint i = thread; i < 3 * count; i += 4) corners[i] = Make(i, row);
  if (thread >= count) return;
  triangles[thread] = 3 * thread + uint3(0, 1, 2);
  own[thread].tags.x = 100 + thread;
  own[thread].tags.y = 10 * row.y;
  own[thread].id = ids[thread];
  // Lavapipe crashes on a store of the condition itself, also from DXC.
  own[thread].is_culled = false;
  if (ids[thread] == 5) own[thread].is_culled = true;
}

// HLSL cannot say that an input is a primitive's, but Vulkan wants to know: PerPrimitiveEXT.
[[vk::ext_extension("SPV_EXT_mesh_shader")]] [[vk::ext_capability(5283)]]
float4 Pixel([[vk::location(0)]] float weights[2] : WEIGHTS, uint id : SV_PrimitiveID,
             [[vk::location(2)]] [[vk::ext_decorate(5271)]] uint2 tags : TAGS) : SV_Target {
  return float4(id, weights, tags.x + tags.y);
}
