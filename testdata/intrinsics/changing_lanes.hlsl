// A ray tracing call may move an invocation to another wave, and a discard takes lanes out of one.
// RUN: weft -T lib_6_5 -fspv-target-env=vulkan1.3 %s | FileCheck %s
// RUN: weft -T cs_6_5 -E Quads -fspv-target-env=vulkan1.3 %s | FileCheck %s --check-prefix=QUADS

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<uint3> Out;
struct Data {
  uint value;
};

uint3 Lanes() { return uint3(WaveGetLaneIndex(), WaveGetLaneCount(), WaveActiveSum(1)); }

// CHECK-DAG:   OpDecorate %SubgroupLocalInvocationId Volatile
// CHECK-DAG:   OpDecorate %SubgroupSize Volatile
// CHECK-LABEL: %Generate = OpFunction
// CHECK:       OpTraceRayKHR
// CHECK-DAG:   OpLoad %uint %SubgroupLocalInvocationId
// CHECK-DAG:   OpLoad %uint %SubgroupSize
// CHECK-DAG:   OpGroupNonUniformIAdd
// CHECK:       OpExecuteCallableKHR
// CHECK-DAG:   OpLoad %uint %SubgroupLocalInvocationId
// CHECK-DAG:   OpLoad %uint %SubgroupSize
// CHECK-DAG:   OpGroupNonUniformIAdd
[shader("raygeneration")] void Generate() {
  Data data = {0};
  Out[0] = Lanes();
  TraceRay(Scene, 0, 255, 0, 1, 0, (RayDesc)1, data);
  Out[1] = Lanes();
  CallShader(0, data);
  Out[2] = Lanes();
}

// CHECK-LABEL: %Pixel = OpFunction
// CHECK:       OpGroupNonUniformIAdd
// CHECK:       OpDemoteToHelperInvocation
// CHECK:       OpGroupNonUniformIAdd
[shader("pixel")] uint Pixel() : SV_Target {
  const uint before = WaveActiveSum(1);
  discard;
  return before + WaveActiveSum(1);
}

// QUADS: OpExecutionMode %Quads DerivativeGroupQuadsKHR
[numthreads(8, 8, 1)] void Quads(uint i : SV_GroupIndex) { Out[i] = QuadAny(i == 0); }
