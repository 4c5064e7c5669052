// RUN: weft -T vs_6_0 -fvk-support-nonzero-base-instance %s | FileCheck %s

// CHECK-DAG: OpDecorate [[POSITION:%.+]] BuiltIn Position
// CHECK-DAG: OpDecorate [[POSITION]] Invariant
// CHECK-DAG: OpDecorate [[INDEX:%.+]] BuiltIn InstanceIndex
// CHECK-DAG: OpDecorate [[BASE:%.+]] BuiltIn BaseInstance
// CHECK-DAG: OpDecorate [[CLIP:%.+]] BuiltIn ClipDistance
// CHECK-DAG: BuiltIn PointSize
// CHECK-DAG: OpDecorate %out_var_SV_InstanceID Location 0
// CHECK: [[CLIP]] = OpVariable %_ptr_Output__arr_float_uint_3 Output

// CHECK: [[A:%.+]] = OpLoad %uint [[INDEX]]
// CHECK: [[B:%.+]] = OpLoad %uint [[BASE]]
// CHECK: OpISub %uint [[A]] [[B]]

// Distances are in the order of their indices.
// CHECK: [[LATE:%.+]] = Op{{.*}}AccessChain %_ptr_Output_float [[CLIP]] %uint_2
// CHECK: OpStore [[LATE]] %float_7

struct Output {
  precise float4 position : SV_Position;
  float late : SV_ClipDistance5;
  float2 early : SV_ClipDistance1;
  [[vk::builtin("PointSize")]] float size : PSIZE;
  uint instance : SV_InstanceID;
};

Output main(uint instance : SV_InstanceID) {
  Output output = {0, 0, 0, 1, 7, 5, 6, 2, instance};
  return output;
}
