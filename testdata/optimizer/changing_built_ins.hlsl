// A demotion or a ray tracing call changes some built-ins, so no read of one moves past it.
//
// RUN: weft -T lib_6_6 -fspv-target-env=vulkan1.3 %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s

[[vk::ext_builtin_input(/* HelperInvocation */ 23)]] static const bool helper;
[[vk::ext_builtin_input(/* SubgroupLocalInvocationId */ 41)]] static const uint lane;

RWStructuredBuffer<uint> Out;
RaytracingAccelerationStructure Scene;

// CHECK-LABEL: %used_later = OpFunction
// CHECK: OpLoad %bool %helper
// CHECK: OpDemoteToHelperInvocation
[shader("pixel")]
float4 used_later(float4 place : SV_Position) : SV_Target {
  bool was_helper = helper;
  if (place.x < 1) discard;
  [branch] if (place.y < 1) Out[0] = was_helper;
  return 1;
}

// CHECK-LABEL: %read_twice = OpFunction
// CHECK: OpLoad %bool %helper
// CHECK: OpDemoteToHelperInvocation
// CHECK: OpLoad %bool %helper
[shader("pixel")]
float4 read_twice(float4 place : SV_Position) : SV_Target {
  bool was_helper = helper;
  if (place.x < 1) discard;
  return ddx_fine(was_helper + 2.0 * helper);
}

struct Payload {
  float distance;
};

// CHECK-LABEL: %moved = OpFunction
// CHECK: OpLoad %uint %lane
// CHECK: OpTraceRayKHR
// CHECK: OpLoad %uint %lane
[shader("raygeneration")]
void moved() {
  uint before = lane;
  Payload payload = {0};
  TraceRay(Scene, 0, 255, 0, 0, 0, (RayDesc)0, payload);
  Out[before] = lane;
}
