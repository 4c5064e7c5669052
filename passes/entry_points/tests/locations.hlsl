// RUN: weft -T vs_6_0 %s | FileCheck %s
// RUN: weft -T vs_6_0 -fvk-stage-io-order=alpha %s | FileCheck %s --check-prefix=ALPHA
// RUN: weft -T vs_6_0 -pack-optimized %s | FileCheck %s --check-prefix=PACKED
// RUN: weft -T ps_6_0 -E Blend %s | FileCheck %s --check-prefix=BLEND
// RUN: weft -T ps_6_0 -E Targets %s | FileCheck %s --check-prefix=TARGETS
// RUN: weft -T ps_6_0 -E Mixed -pack-optimized -WX -Wno-parameter-usage %s -Fo %t 2>&1 | \
// RUN:   FileCheck %s --check-prefix=MIXED --implicit-check-not=warning:
// RUN: weft -T ps_6_0 -E Mixed -Werror=mixed-interpolation %s -Fo %t

struct Pair {
  float2 first;
  float second;
};
struct Output {
  float3x2 rows : ROWS;
  double3 wide : WIDE;
  Pair pair : PAIR4;
  float4 position : SV_Position;
};

// CHECK-DAG: OpDecorate %out_var_ROWS Location 0
// CHECK-DAG: OpDecorate %out_var_WIDE Location 3
// CHECK-DAG: OpDecorate %out_var_PAIR4 Location 5
// CHECK-DAG: OpDecorate %out_var_PAIR5 Location 6
// CHECK-DAG: OpDecorate %out_var_LAST Location 7

// ALPHA-DAG: OpDecorate %out_var_LAST Location 0
// ALPHA-DAG: OpDecorate %out_var_PAIR4 Location 1
// ALPHA-DAG: OpDecorate %out_var_ROWS Location 3
// ALPHA-DAG: OpDecorate %out_var_WIDE Location 6

// PACKED-DAG: OpDecorate %out_var_PAIR4 Location 0
// PACKED-DAG: OpDecorate %out_var_PAIR4 Component 2
// PACKED-DAG: OpDecorate %out_var_PAIR5 Location 1
// PACKED-DAG: OpDecorate %out_var_LAST Location 1
// PACKED-DAG: OpDecorate %out_var_LAST Component 3
Output main(out float last : LAST) {
  last = 1;
  return (Output)2;
}

// BLEND-DAG: OpDecorate %out_var_SV_Target1 Location 0
// BLEND-DAG: OpDecorate %out_var_SV_Target1 Index 1
// BLEND-DAG: OpDecorate %in_var_COLOR Location 7
void Blend([[vk::location(7)]] float4 color : COLOR,
           [[vk::location(0), vk::index(0)]] out float4 source : SV_Target0,
           [[vk::location(0), vk::index(1)]] out float4 factor : SV_Target1) {
  source = factor = color;
}

// An output that is never written is still there.
// TARGETS-DAG: OpDecorate %out_var_SV_Target3 Location 3
// TARGETS-DAG: OpDecorate %out_var_SV_TARGET1 Location 1
// TARGETS-DAG: OpDecorate %in_var_A Centroid
// TARGETS-DAG: OpDecorate %in_var_A NoPerspective
// TARGETS-DAG: OpDecorate %in_var_B Flat
// TARGETS-DAG: OpExecutionMode %Targets DepthReplacing
// TARGETS-DAG: OpExecutionMode %Targets DepthLess
float4 Targets(centroid noperspective float a : A, int b : B, out float never : SV_TARGET1,
               out float depth : SV_DepthLessEqual) : SV_Target3 {
  depth = a;
  return b;
}

// MIXED: :[[@LINE+1]]:{{.*}} warning: semantics 'UV' and 'ID' share location 0 but are interpolated differently
float4 Mixed(float2 uv : UV, float fog : FOG, uint id : ID, nointerpolation float3 normal : NORMAL,
             bool is_lit : LIT) : SV_Target {
  return float4(normal * uv.x, fog + id + is_lit);
}
