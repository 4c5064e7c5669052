// Hit objects are traced, asked, chosen among and invoked. Lavapipe has none, so on it they are only
// validated.
// RUN: weft -T lib_6_9 -fspv-target-env=vulkan1.3 %s -Fo %t
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/trace %t 4 Generate Near Far Surface Surface Solid+Shape \
// RUN:   2> %t.error || grep 'lacks VK_EXT_ray_tracing_invocation_reorder' %t.error

#include "scene.hlsli"

struct [raypayload] Payload {
  uint record : read(caller) : write(caller, closesthit, miss);
  float t : read(caller) : write(caller, closesthit, miss);
};
struct Record {
  uint first;
};
[[vk::shader_record_ext]] ConstantBuffer<Record> Own;
struct Depth {
  float3 entry;
  uint shell;
};

dx::HitObject Trace(float2 place, inout Payload payload) {
  return dx::HitObject::TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(place), payload);
}

void Ask(inout Payload payload) {
  const dx::HitObject hit = Trace(kPlaced, payload), box = Trace(kSecondBox, payload);
  EXPECT(payload.record, 0);
  EXPECT(bool3(hit.IsHit(), hit.IsMiss(), hit.IsNop()), bool3(true, false, false));
  EXPECT(uint4(hit.GetInstanceIndex(), hit.GetInstanceID(), hit.GetGeometryIndex(),
               hit.GetPrimitiveIndex()), uint4(2, 12, 0, 1));
  EXPECT(uint2(hit.GetHitKind(), box.GetHitKind()), uint2(HIT_KIND_TRIANGLE_BACK_FACE, 7));
  EXPECT(uint2(hit.GetShaderTableIndex(), box.GetShaderTableIndex()), uint2(0, 2));
  EXPECT(box.LoadLocalRootTableConstant(8), 602);
  EXPECT_NEAR(float2(hit.GetRayTMin(), hit.GetRayTCurrent()), float2(0.125, 4.5));
  EXPECT(hit.GetWorldRayOrigin(), float3(kPlaced, -2));
  EXPECT(hit.GetWorldRayDirection(), float3(0, 0, 2));
  EXPECT_NEAR(hit.GetObjectRayOrigin(), float3(1.25, 0.5, -1.25));
  EXPECT_NEAR(hit.GetObjectRayDirection(), float3(0, 0, 0.5));
  EXPECT_NEAR(hit.GetObjectToWorld3x4(), kPlacement);
  EXPECT_NEAR(hit.GetObjectToWorld4x3(), transpose(kPlacement));
  EXPECT_NEAR(hit.GetWorldToObject3x4(), kInverse);
  EXPECT_NEAR(hit.GetWorldToObject4x3(), transpose(kInverse));

  BuiltInTriangleIntersectionAttributes at;
  Depth depth;
  hit.GetAttributes(at);
  box.GetAttributes(depth);
  EXPECT_NEAR(at.barycentrics, float2(0.25, 0.5));
  EXPECT_NEAR(float4(depth), float4(1.25, 0.5, 0.25, 3));
}

[shader("raygeneration")] void Generate() {
  const uint2 at = DispatchRaysIndex().xy;
  Payload payload = {0, 0};
  if (at.y == 1) Ask(payload);

  dx::HitObject hit;
  if (at.x == 0) {
    hit = Trace(kPanes, payload);
  } else if (at.x == 1) {
    hit = dx::HitObject::MakeMiss(0, 1, Toward(kNothing));
  } else if (at.x == 2) {
    for (float x = -2.75; !hit.IsHit(); ++x) hit = Trace(float2(x, kSecondBox.y), payload);
  }
  dx::MaybeReorderThread(hit, at.x, 2);
  dx::HitObject::Invoke(hit, payload);
  dx::MaybeReorderThread(at.y, 1);
  EXPECT(payload.record, uint4(500, 300, 600, 0)[at.x]);
  EXPECT_NEAR(payload.t, float4(1, 100, 1.125, 0)[at.x]);
  FINISH;
}

void Note(inout Payload payload) {
  payload.record = Own.first;
  payload.t = RayTCurrent();
}

[shader("miss")] void Near(inout Payload payload) { Note(payload); }
[shader("miss")] void Far(inout Payload payload) { Note(payload); }
[shader("closesthit")] void Solid(inout Payload payload, Depth depth) { Note(payload); }
[shader("closesthit")] void Surface(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  Note(payload);
}

[shader("intersection")] void Shape() {
  const Depth depth = {ObjectRayOrigin() + 1.125 * ObjectRayDirection(), 3};
  if (PrimitiveIndex() == uint(ObjectRayOrigin().x)) ReportHit(1.125, 7, depth);
}
