// RUN: weft -T ps_6_0 %s | FileCheck %s
// RUN: not weft -T ps_6_0 -E Overlap %s 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not weft -T ps_6_0 -E Straddle %s 2>&1 | FileCheck %s --check-prefix=STRADDLE

// CHECK-DAG: OpMemberDecorate %type__Globals 0 Offset 52
// CHECK-DAG: OpMemberDecorate %type__Globals 1 Offset 48
// CHECK-DAG: OpMemberDecorate %type__Globals 2 Offset 0
float free;
float third : register(c3);
float zeroth : register(c0);

// CHECK-DAG: OpMemberDecorate %type_Packed 0 Offset 40
// CHECK-DAG: OpMemberDecorate %type_Packed 1 Offset 4
cbuffer Packed {
  float2 late : packoffset(c2.z);
  float early : packoffset(c0.y);
};

// CHECK-DAG: OpMemberDecorate %type_PushConstant_Pushed 0 Offset 64
// CHECK-DAG: OpMemberDecorate %type_PushConstant_Pushed 1 Offset 80
// CHECK-DAG: OpMemberDecorate %type_PushConstant_Pushed 1 ColMajor
// CHECK-DAG: OpMemberDecorate %type_PushConstant_Pushed 1 MatrixStride 16
struct Pushed {
  [[vk::offset(64)]] float first;
  row_major float2x4 next[1][2];
};
[[vk::push_constant]] Pushed pushed;

float main() : SV_Target { return free + early + pushed.first; }

cbuffer Crowded {
  float4 whole : packoffset(c0);
  // OVERLAP: :[[@LINE+1]]:9: error: 'part' at offset 12 overlaps 'whole'
  float part : packoffset(c0.w);
};
float Overlap() : SV_Target { return part; }

// STRADDLE: error: 'across' at offset 8 crosses a 16-byte boundary
cbuffer Skewed { float3 across : packoffset(c0.z); };
float Straddle() : SV_Target { return across.x; }
