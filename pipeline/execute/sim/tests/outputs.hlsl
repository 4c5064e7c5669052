// What is undefined in a stage's outputs when a thread ends is reported, at every level.
// RUN: fails() { "$@"; test $? = 1; }
// RUN: for level in -O0 -O3; do sim() { weft sim %s $level "$@"; }; \
// RUN:   sim -T ps_6_0 -E Pixel --set X=0 --expect SV_Target0=1,1,1,1 && \
// RUN:   sim -T ps_6_0 -E Pixel --set X=-1 && \
// RUN:   fails sim -T ps_6_0 -E Pixel --set X=1 && \
// RUN:   fails sim -T ps_6_0 -E Depth --set X=1 && \
// RUN:   fails sim -T ps_6_0 -E Sampled --set X=1 && \
// RUN:   sim -T vs_6_0 -E Vertex --set TEXCOORD=0 --expect TEXCOORD=21 && \
// RUN:   fails sim -T vs_6_0 -E Vertex --set TEXCOORD0=1 || exit 1; done 2>&1 | FileCheck %s
// CHECK: outputs.hlsl:{{.*}} thread 0 leaves SV_Target.w with an undefined value
// CHECK: outputs.hlsl:{{.*}} thread 0 leaves SV_Depth with an undefined value
// CHECK: outputs.hlsl:{{.*}} thread 0 leaves SV_Target.x with an undefined value
// CHECK: outputs.hlsl:{{.*}} thread 0 leaves TEXCOORD0 with an undefined value

// A lane that has been demoted knows it.
// RUN: weft sim %s -T ps_6_6 -fspv-target-env=vulkan1.3 -E Helper --groups=4 --set X=1,1,-1,1 \
// RUN:   --expect SV_Target=0,0,_,1

Texture2D Colors;
SamplerState Sampler;

float DefinedAtZero(float x) {
  float table[2];
  table[0] = 1;
  return table[(uint)x & 1];
}

float4 Pixel(float x : X) : SV_Target {
  clip(x);
  return float4(1, 1, 1, DefinedAtZero(x));
}

float Depth(float x : X) : SV_Depth { return DefinedAtZero(x); }

float4 Sampled(float x : X) : SV_Target { return Colors.Sample(Sampler, DefinedAtZero(x)); }

// An input and an output share a semantic.
float Vertex(float u : TEXCOORD0) : TEXCOORD0 { return 21 * DefinedAtZero(u); }

float Helper(float x : X) : SV_Target {
  clip(x);
  return QuadReadAcrossX((float)IsHelperLane());
}
