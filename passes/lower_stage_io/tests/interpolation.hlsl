// RUN: weft -T ps_6_1 -O0 %s | FileCheck %s
// RUN: not weft -T ps_6_1 -E Computed %s 2>&1 | FileCheck %s --check-prefix=COMPUTED
// RUN: not weft -T ps_6_1 -E Smooth %s 2>&1 | FileCheck %s --check-prefix=SMOOTH
// RUN: weft -T ps_6_1 -E Whole %s | FileCheck %s --check-prefix=WHOLE --implicit-check-not=Flat

struct Input {
  float4 color : COLOR;
  nointerpolation float2 corner : CORNER;
};

float2 AtSample(Input input) { return EvaluateAttributeAtSample(input.color.zx, 3); }

// CHECK: OpDecorate %in_var_CORNER PerVertexKHR
// CHECK-DAG: InterpolateAtSample %in_var_COLOR %{{u?}}int_3
// CHECK-DAG: AccessChain %_ptr_Input_v2float %in_var_CORNER %uint_2
// CHECK-DAG: AccessChain %_ptr_Input_v2float %in_var_CORNER %uint_0
float2 main(Input input) : SV_Target {
  return AtSample(input) + GetAttributeAtVertex(input.corner, 2) + input.corner;
}

// COMPUTED: :[[@LINE+1]]:{{.*}} error: only a value taken directly from an input can be evaluated
float4 Computed(Input input) : SV_Target { return EvaluateAttributeCentroid(sin(input.color)); }

// SMOOTH: error: GetAttributeAtVertex needs a 'nointerpolation' input of the shader
float4 Smooth(Input input) : SV_Target { return GetAttributeAtVertex(input.color, 0); }

// WHOLE: OpDecorate %in_var_COLOR PerVertexKHR
struct Tint { float4 color : COLOR; };
float4 Whole(nointerpolation Tint tint) : SV_Target { return GetAttributeAtVertex(tint.color, 1); }
