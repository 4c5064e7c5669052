// Each entry point has its own model, modes and variables.
// RUN: weft -T lib_6_5 -fspv-target-env=vulkan1.2 %s | FileCheck %s

// CHECK-DAG: OpEntryPoint ClosestHitKHR %Hit "Hit" %hit_data %attributes{{$}}
// CHECK-DAG: OpEntryPoint MissKHR %Miss "Miss" %miss_data{{$}}
// CHECK-DAG: OpEntryPoint CallableKHR %Call "Call" %call_data{{$}}
// CHECK-DAG: OpEntryPoint Fragment %Pixel "Pixel" %out_var_SV_Target{{$}}
// CHECK-DAG: OpExecutionMode %Pixel EarlyFragmentTests
// CHECK-DAG: OpExecutionMode %Compute LocalSize 2 3 4
// CHECK-DAG: %hit_data = OpVariable {{.*}} IncomingRayPayloadKHR
// CHECK-DAG: %attributes = OpVariable {{.*}} HitAttributeKHR
// CHECK-DAG: %call_data = OpVariable {{.*}} IncomingCallableDataKHR

struct Data {
  float2 value;
};

[shader("closesthit")] void Hit(inout Data hit_data, Data attributes) { hit_data = attributes; }
[shader("miss")] void Miss(inout Data miss_data) {}
[shader("callable")] void Call(inout Data call_data) { call_data.value *= 2; }
[shader("pixel")] [earlydepthstencil] float Pixel() : SV_Target { return 1; }
[shader("compute")] [numthreads(2, 3, 4)] void Compute() {}
