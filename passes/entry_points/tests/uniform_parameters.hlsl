// RUN: weft -T ps_6_0 %s | FileCheck %s

// CHECK-DAG: OpDecorate %global Binding 0
// CHECK-DAG: OpDecorate %_Params Binding 1
// CHECK-DAG: OpDecorate %colors Binding 5
// CHECK-DAG: OpMemberDecorate %type__Params 1 Offset 16
// CHECK-DAG: OpDecorate %in_var_AT Location 0

Buffer<float4> global;

float4 main(uniform float scale, uniform Buffer<float4> colors : register(t5), uniform float4 bias,
            uniform int at : AT) : SV_Target {
  return colors[at] * scale + bias + global[at];
}
