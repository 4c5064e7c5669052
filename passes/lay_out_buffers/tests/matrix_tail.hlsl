// Direct3D packs a member into the last register of a row-major matrix, however deep that lies.
//
// RUN: weft -T cs_6_0 -fvk-use-dx-layout %s | FileCheck %s
// RUN: weft sim -T cs_6_0 -fvk-use-dx-layout %s --set Frame=1..20 --expect Out=6,7,15,16,19,20

struct Holder { row_major float2x2 turns[2]; };

// CHECK-DAG: OpMemberDecorate %type_Frame 1 Offset 28
// CHECK-DAG: OpMemberDecorate %type_Frame 3 Offset 88
cbuffer Frame {
  row_major float2x3 Basis;
  float Scale;
  Holder Held;
  float Last;
  row_major float2x2 Free;
}
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = mul(Basis, float3(0, 0, 1)).y;
  Out[1] = Scale;
  Out[2] = Held.turns[1]._22;
  Out[3] = Last;
  Out[4] = Free._21;
  Out[5] = Free._22;
}
