// Rays go through every stage of a pipeline, which sees the built-ins, the payload, the attributes
// and its record.
// RUN: for flags in -O3 '-O0 -fspv-target-env=vulkan1.1spirv1.4'; do \
// RUN:   weft -T lib_6_5 -fspv-target-env=vulkan1.3 $flags %s -Fo %t && \
// RUN:   LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/trace %t 8 Generate Nothing Sky \
// RUN:     Surface Surface+Pane Solid+Core+Shape Double Collect || exit; done

#include "scene.hlsli"

// Each shader has a `failed_line` of its own.
#define REPORT InterlockedMax(Failed[0], failed_line)

struct Record {
  uint first;
  uint2 pair;
  uint rest[2];
};
[[vk::shader_record_ext]] ConstantBuffer<Record> Own;

struct Where {
  uint instance, id, geometry, primitive;
};
struct Payload {
  uint record;  // of the shader that ended the ray
  float t;
  Where where;
  bool is_front;
  float2 barycentrics;
  float2x3 rows;
  uint panes[2];  // how often each was met
  uint mode;
};
static const uint kPlain = 0, kIgnoreNear = 1, kIgnoreBoth = 2, kStop = 3, kBounce = 4;

struct Shadow {
  float3 origin;
};
struct Sum {
  int value;
  uint records;
};
struct Depth {
  float3 entry;
  bool is_inner;
};

Payload Trace(float2 place, uint flags = 0, uint mode = kPlain, uint mask = 0xFF) {
  Payload payload = (Payload)0;
  payload.mode = mode;
  TraceRay(Scene, flags, mask, 0, 1, 1, Toward(place), payload);
  return payload;
}

uint4 Place(Payload it) { return (uint4)it.where; }

[shader("raygeneration")] void Generate() {
  InterlockedCompareStore(Failed[0], 0xffffffff, 0);
  EXPECT(DispatchRaysDimensions(), uint3(8, 2, 1));
  EXPECT(uint3(Own.first, Own.pair), uint3(100, 101, 102));
  EXPECT(Own.rest[DispatchRaysIndex().y], 103 + DispatchRaysIndex().y);

  Payload it;
  switch (DispatchRaysIndex().x + 8 * DispatchRaysIndex().y) {
    case 0:
      it = Trace(kSecondOpaque);
      EXPECT(it.record, 400);
      EXPECT(Place(it), uint4(0, 10, 0, 1));
      EXPECT_NEAR(float3(it.t, it.barycentrics), float3(1.5, 0.25, 0.5));
      EXPECT(it.is_front, false);
      break;
    case 1:
      it = Trace(kPlaced);
      EXPECT(Place(it), uint4(2, 12, 0, 1));
      EXPECT_NEAR(it.t, 4.5);
      EXPECT_NEAR(it.rows, float2x3(1.25, 0.5, -1.25, 0, 0, 0.5));
      break;
    case 2:
      it = Trace(kNothing, RAY_FLAG_FORCE_OPAQUE);
      EXPECT(it.record, 300);
      EXPECT(it.t, 100);
      EXPECT(it.rows, float2x3(kNothing, -2, 0, 0, 2));
      EXPECT(it.mode, RAY_FLAG_FORCE_OPAQUE);
      break;
    case 3:
      EXPECT(Trace(kFirstOpaque, 0, kPlain, /*mask=*/6).record, 300);
      EXPECT(Trace(kFirstOpaque, RAY_FLAG_CULL_BACK_FACING_TRIANGLES).record, 300);
      EXPECT(Trace(kFirstOpaque, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER).record, 0);
      break;
    case 4:
      it = Trace(kPanes);
      EXPECT(it.record, 500);
      EXPECT(Place(it), uint4(0, 10, 1, 0));
      EXPECT(it.is_front && it.panes[0] == 1, true);
      break;
    case 5:
      it = Trace(kPanes, 0, kIgnoreNear);
      EXPECT(Place(it), uint4(0, 10, 1, 1));
      EXPECT(uint2(it.panes), 1);
      break;
    case 6:
      it = Trace(kPanes, 0, kIgnoreBoth);
      EXPECT(it.record, 300);
      EXPECT(uint2(it.panes), 1);
      break;
    case 7:
      it = Trace(kPanes, 0, kStop);
      EXPECT(it.record, 500);
      EXPECT(it.panes[0] + it.panes[1], 1);
      break;
    case 8:
      it = Trace(kSecondBox);
      EXPECT(it.record, 600);
      EXPECT(Place(it), uint4(1, 11, 0, 1));
      EXPECT_NEAR(it.t, 1.125);
      EXPECT_NEAR(it.rows[0], float3(1.25, 0.5, 0.25));
      EXPECT(it.is_front, false);
      break;
    case 9:
      it = Trace(kSecondBox, 0, kIgnoreNear);
      EXPECT_NEAR(it.t, 1.25);
      EXPECT(it.is_front, true);
      break;
    case 10:
      it = Trace(kFirstOpaque, 0, kBounce);
      EXPECT(Place(it), uint4(0, 10, 0, 0));
      EXPECT_NEAR(it.rows, float2x3(-5, 7, -2, 4.5, 42, 700));
      break;
    case 11: {
      // One payload lives across the calls on another.
      Sum sums[2] = {{5, 0}, {-3, 0}};
      for (uint i = 0; i < 3; ++i) CallShader(i == 2, sums[i % 2]);
      EXPECT(int4(sums), int4(41, 2200, -6, 700));
      break;
    }
    case 12:
      EXPECT(Trace(kSecondBox, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES).record, 300);
      EXPECT(uint2(Trace(kPanes, RAY_FLAG_FORCE_OPAQUE, kIgnoreBoth).panes), 0);
      break;
  }
  REPORT;
}

[shader("miss")] void Nothing(inout Shadow shadow) { shadow.origin = WorldRayOrigin(); }

[shader("miss")] void Sky(inout Payload payload) {
  payload.record = Own.first;
  payload.t = RayTCurrent();
  payload.rows = float2x3(WorldRayOrigin(), WorldRayDirection());
  payload.mode = RayFlags();
  EXPECT(RayTMin(), 0.125);
  REPORT;
}

void Note(inout Payload payload) {
  const Where where = {InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex()};
  payload.record = Own.first;
  payload.where = where;
  payload.t = RayTCurrent();
}

[shader("closesthit")] void Surface(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  Note(payload);
  payload.barycentrics = at.barycentrics;
  payload.is_front = HitKind() == HIT_KIND_TRIANGLE_FRONT_FACE;
  payload.rows = float2x3(ObjectRayOrigin(), ObjectRayDirection());
  if (InstanceIndex() == 2) {
    EXPECT_NEAR(ObjectToWorld3x4(), kPlacement);
    EXPECT_NEAR(ObjectToWorld4x3(), transpose(kPlacement));
    EXPECT_NEAR(WorldToObject3x4(), kInverse);
    EXPECT_NEAR(WorldToObject4x3(), transpose(kInverse));
    EXPECT_NEAR(mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1)), WorldRayOrigin());
  }
  if (payload.mode == kBounce) {
    // The incoming payload and the built-ins outlast rays of other types and of its own.
    Shadow shadow = {0, 0, 0};
    TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kNothing), shadow);
    const Payload next = Trace(kPlaced);
    Sum sum = {21, 0};
    CallShader(0, sum);
    payload.rows = float2x3(shadow.origin, next.t, sum.value, sum.records);
    EXPECT(InstanceID(), 10);
  }
  REPORT;
}

void Decide(uint mode, bool is_near) {
  if (mode == kIgnoreBoth || (mode == kIgnoreNear && is_near)) IgnoreHit();
  if (mode == kStop) AcceptHitAndEndSearch();
}

// What is written before the shader is left from a function stays, and what follows does not run.
[shader("anyhit")] void Pane(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  ++payload.panes[PrimitiveIndex()];
  EXPECT_NEAR(at.barycentrics, PrimitiveIndex() == 0 ? float2(0.5, 0.25) : float2(0.25, 0.5));
  EXPECT_NEAR(RayTCurrent(), 1 + 0.5 * PrimitiveIndex());
  REPORT;
  Decide(payload.mode, PrimitiveIndex() == 0);
  if (payload.mode == kStop || payload.mode == kIgnoreBoth) payload.panes[0] = 99;
}

// Two shells in a box, of which the inner is reported only if the outer is refused.
[shader("intersection")] void Shape() {
  if (PrimitiveIndex() != uint(ObjectRayOrigin().x)) return;
  for (uint shell = 0; shell < 2; ++shell) {
    const float t = 1.125 + 0.125 * shell;
    const Depth depth = {ObjectRayOrigin() + t * ObjectRayDirection(), shell == 1};
    if (ReportHit(t, 7 + shell, depth)) break;
  }
}

[shader("anyhit")] void Core(inout Payload payload, Depth depth) {
  Decide(payload.mode, !depth.is_inner);
}

[shader("closesthit")] void Solid(inout Payload payload, Depth depth) {
  Note(payload);
  payload.rows[0] = depth.entry;
  payload.is_front = depth.is_inner;
  EXPECT(HitKind(), 7 + depth.is_inner);
  REPORT;
}

[shader("callable")] void Double(inout Sum sum) {
  sum.value *= 2;
  sum.records += Own.first;
}

// Its own data goes on to another callable shader.
[shader("callable")] void Collect(inout Sum sum) {
  sum.value += 10;
  CallShader(0, sum);
  sum.value += 1;
  sum.records += Own.first;
}
