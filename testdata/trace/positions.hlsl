// Hit shaders fetch their triangle's corners, in object space.
// RUN: weft -T lib_6_9 -fspv-target-env=vulkan1.3 %s -Fo %t
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/trace %t 1 Generate Closest Closest+Any

#include "scene.hlsli"

struct [raypayload] Payload {
  float3x3 closest : read(caller) : write(closesthit);
  float3 far_pane : read(caller, anyhit) : write(caller, anyhit);
};

[shader("raygeneration")] void Generate() {
  Payload payload = (Payload)0;
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kPlaced), payload);
  EXPECT(payload.closest, float3x3(1, 0, 1, 2, 0, 1, 1, 1, 1));
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kPanes), payload);
  EXPECT(payload.closest, float3x3(2, 0, 0, 2, 1, 0, 3, 0, 0));
  TraceRay(Scene, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES, 0xFF, 0, 1, 0, Toward(kPanes), payload);
  EXPECT(payload.far_pane, float3(3, 0, 1));
  FINISH;
}

[shader("closesthit")] void Closest(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  const BuiltInTrianglePositions corners = TriangleObjectPositions();
  payload.closest = float3x3(corners.p0, corners.p1, corners.p2);
}

[shader("anyhit")] void Any(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  if (PrimitiveIndex() == 1) payload.far_pane = TriangleObjectPositions().p1;
}
