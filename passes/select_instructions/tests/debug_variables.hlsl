// A debugger sees every variable, and each assignment at its own line.
//
// RUN: weft -T cs_6_0 -O0 -fspv-debug=vulkan %s | FileCheck %s
// RUN: weft -T cs_6_0 -fspv-debug=vulkan-with-source %s | grep -v '^ *// ' | FileCheck %s --check-prefix=MOVED

struct Ray {
  float3 origin;
  float length;
};

RWStructuredBuffer<float> Out;
StructuredBuffer<float4> Corners;
static float Total;

// CHECK-DAG: [[RAY_NAME:%.+]] = OpString "ray"
// CHECK-DAG: [[STEPS_NAME:%.+]] = OpString "steps"
// CHECK-DAG: [[RAY:%.+]] = OpExtInst %void %1 DebugLocalVariable [[RAY_NAME]]
// CHECK-DAG: [[STEPS:%.+]] = OpExtInst %void %1 DebugLocalVariable [[STEPS_NAME]]
// CHECK-DAG: [[CORNER_NAME:%.+]] = OpString "corner"
// CHECK-DAG: [[CORNER:%.+]] = OpExtInst %void %1 DebugLocalVariable [[CORNER_NAME]]
// CHECK-DAG: OpString "Total"
// CHECK-DAG: OpString "unused"
// CHECK-DAG: OpString "target"
// CHECK-DAG: OpString "note"
// CHECK-DAG: OpString "grown"
void Grow(inout float grown, RWStructuredBuffer<float> target, string note) { grown += target[1]; }

[numthreads(1, 1, 1)]
void main() {
  float unused;
  Ray ray = {0, 0, 0, Out[0]};
  // CHECK: DebugLine {{%.+}} %uint_[[#@LINE+3]]
  // CHECK: [[PRODUCT:%.+]] = OpFMul
  // CHECK-NOT: DebugLine {{%.+}} %uint_[[#@LINE-3]]
  ray.length *= Out[2];
  // CHECK: DebugValue [[RAY]] [[PRODUCT]] {{%.+}} %uint_1
  // CHECK: DebugValue [[STEPS]] [[PRODUCT]] {{%.+}} %uint_1
  float steps[2] = {Out[3], ray.length};
  Grow(steps[0], Out, "once");
  // Only components of this are needed, so it never exists as a whole.
  // CHECK: DebugValue [[CORNER]] {{%.+}} {{%.+}} %uint_2
  // CHECK: DebugValue [[CORNER]] [[PRODUCT]] {{%.+}} %uint_0
  float3 corner = Corners[0].wzy;
  corner.x = steps[1];
  // CHECK: DebugLine {{%.+}} %uint_[[#@LINE+2]]
  // CHECK: DebugValue {{%.+}} %float_7
  Total = 7;
  Total *= steps[0] * corner.x * corner.z;
  // MOVED: DebugLine {{%.+}} %uint_900
  // MOVED: DebugLine {{%.+}} %uint_901
#line 900
  Out[4] = Total;
  Out[5] = 1;
}
