// Clang holds a matrix as one long vector, column by column, wherever it is.
// RUN: %S/through_clang %s %t --set C=1..16,2 --set Items=1..7,11..17 --set Out=0*3 \
// RUN:   --expect Out=10,21,4 --expect Items=1..7,2,4,6,8,10,12,17
// RUN: weft %t.ll | FileCheck %s

// Its columns are the registers of a constant buffer.
// CHECK: OpMemberDecorate %type_C 1 Offset 64

cbuffer C {
  float4x4 Transform;
  uint Column;
}

struct Item {
  int2x3 numbers;
  int tag;
};

RWStructuredBuffer<Item> Items;
RWStructuredBuffer<float> Out;
static float4x4 Sum;
groupshared int2x3 Shared;

[noinline] float4x4 Twice(float4x4 m) { return m + m; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Transform[1][Column];
  Sum = Twice(Transform);
  Sum[1][Column] = Sum[1][Column] + 1;
  Out[1] = Sum[1][2];
  Shared = Items[0].numbers;
  Items[1].numbers = Shared + Shared;
  Out[2] = Shared[1][1];
}
