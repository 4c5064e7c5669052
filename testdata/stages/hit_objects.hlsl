// RUN: compile() { weft -T lib_6_9 -fspv-target-env=vulkan1.3 --verify-each "$@" %s; }
// RUN: compile | FileCheck %s
// RUN: compile -O0 -Fo %t && compile -fspv-debug=vulkan-with-source -Fo %t
// RUN: (! compile -DCOPY; ! compile -DSTAGE) 2>&1 | FileCheck %s --check-prefix=ERROR

// CHECK: OpExtension "SPV_EXT_shader_invocation_reorder"
// CHECK: OpExtension "SPV_KHR_ray_tracing_position_fetch"

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float3> Out;
struct [raypayload] Payload {
  float3 color : read(caller, closesthit) : write(caller, closesthit);
};

dx::HitObject Trace(uint mask, inout Payload payload) {
  return dx::HitObject::TraceRay(Scene, 0, mask, 0, 1, 0, (RayDesc)1, payload);
}

// One variable serves the three ways to a hit object.
// CHECK-LABEL: %Choose = OpFunction
// CHECK:       [[HIT:%[0-9]+]] = OpVariable %_ptr_Function
// CHECK-NOT:   OpVariable
// CHECK-DAG:   OpHitObjectTraceRayEXT [[HIT]] %{{.*}} %payload
// CHECK-DAG:   OpHitObjectRecordMissEXT [[HIT]] %uint_0 %uint_3
// CHECK-DAG:   OpHitObjectRecordEmptyEXT [[HIT]]
// CHECK:       OpHitObjectSetShaderBindingTableRecordIndexEXT [[HIT]] %uint_7
// CHECK:       OpReorderThreadWithHitObjectEXT [[HIT]] %uint_5 %uint_3
// CHECK:       OpHitObjectExecuteShaderEXT [[HIT]] %payload
[shader("raygeneration")] void Choose() {
  const uint x = DispatchRaysIndex().x;
  Payload payload = {0, 0, 0};
  dx::HitObject hit;
  if (x == 0) {
    hit = Trace(1, payload);
  } else if (x == 1) {
    hit = dx::HitObject::MakeMiss(0, 3, (RayDesc)1);
  }
  if (hit.IsHit()) hit.SetShaderTableIndex(7);
  dx::MaybeReorderThread(hit, 5, 3);
  dx::HitObject::Invoke(hit, payload);
  Out[x] = payload.color;
}

// CHECK-LABEL: %Ask = OpFunction
// CHECK:       OpHitObjectTraceRayEXT [[FIRST:%[0-9]+]]
// CHECK:       OpLoopMerge
// CHECK:       OpHitObjectTraceRayEXT [[SECOND:%[0-9]+]]
// CHECK:       OpReorderThreadWithHintEXT %uint_1 %uint_2
// CHECK:       OpHitObjectGetAttributesEXT [[FIRST]] %hit_object_attributes
// CHECK:       OpHitObjectGetInstanceCustomIndexEXT %uint [[SECOND]]
// CHECK:       OpHitObjectGetShaderRecordBufferHandleEXT %v2uint [[FIRST]]
// CHECK:       OpHitObjectGetIntersectionTriangleVertexPositionsEXT %_arr_v3float_uint_3 [[FIRST]]
[shader("raygeneration")] void Ask() {
  using namespace dx;
  Payload payload = {0, 0, 0};
  const HitObject first = Trace(1, payload);
  HitObject second = HitObject::MakeNop();
  for (uint mask = 0; !second.IsMiss(); ++mask) second = Trace(mask, payload);
  MaybeReorderThread(1, 2);
  BuiltInTriangleIntersectionAttributes attributes;
  first.GetAttributes(attributes);
  Out[0] = float3(attributes.barycentrics, second.GetInstanceID());
  Out[1] = first.LoadLocalRootTableConstant(8);
  Out[2] = first.TriangleObjectPositions().p1;
  Out[3] = first.GetWorldRayOrigin() + first.GetWorldRayDirection() + first.GetObjectRayOrigin() +
           first.GetObjectRayDirection() + first.GetRayTMin() + first.GetRayTCurrent();
  Out[4] = first.GetObjectToWorld3x4()[1].xyz + first.GetObjectToWorld4x3()[3] +
           first.GetWorldToObject3x4()[1].xyz + first.GetWorldToObject4x3()[3];
  Out[5] = first.IsNop() + first.GetRayFlags() + first.GetGeometryIndex() + first.GetHitKind() +
           first.GetInstanceIndex() + first.GetPrimitiveIndex() + first.GetShaderTableIndex();
}

// CHECK-LABEL: %Corners = OpFunction
// CHECK:       [[OWN:%[0-9]+]] = OpLoad %_arr_v3float_uint_3 %HitTriangleVertexPositionsKHR
// CHECK:       OpCompositeExtract %v3float [[OWN]] 2
// CHECK:       OpRayQueryGetIntersectionTriangleVertexPositionsKHR %_arr_v3float_uint_3 %{{.*}} %uint_0
// CHECK:       OpRayQueryGetIntersectionTriangleVertexPositionsKHR %_arr_v3float_uint_3 %{{.*}} %uint_1
[shader("closesthit")] void Corners(inout Payload payload, BuiltInTriangleIntersectionAttributes a) {
  payload.color = TriangleObjectPositions().p2;
  RayQuery<0> query;
  query.TraceRayInline(Scene, 0, 255, (RayDesc)1);
  while (query.Proceed()) Out[0] = query.CandidateTriangleObjectPositions().p0;
  const BuiltInTrianglePositions corners = query.CommittedTriangleObjectPositions();
  Out[1] = corners.p1 - corners.p0;
}

#ifdef COPY
[shader("raygeneration")] void Copy() {
  Payload payload = {0, 0, 0};
  dx::HitObject hit = Trace(1, payload), changed = hit;
  changed.SetShaderTableIndex(1);
  dx::HitObject::Invoke(changed, payload);
  // ERROR: :[[@LINE+1]]:{{.*}} error: SPIR-V cannot copy a HitObject
  dx::HitObject::Invoke(hit, payload);
}
#endif
#ifdef STAGE
// ERROR: :[[@LINE+1]]:{{.*}} error: 'dx::MaybeReorderThread' is not for a miss shader
[shader("miss")] void Miss(inout Payload payload) { dx::MaybeReorderThread(0, 1); }
#endif
