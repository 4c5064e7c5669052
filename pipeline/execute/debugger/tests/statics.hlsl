// A static has its first value before any line runs.
// RUN: weft sim -T cs_6_0 %s --set Out=0,0 --watch total | FileCheck %s

RWStructuredBuffer<uint> Out;
// CHECK: start total 7 7
static uint total = 7;

[numthreads(2, 1, 1)] void main(uint t : SV_GroupIndex) {
  // CHECK-NEXT: statics.hlsl:[[@LINE+1]] total 7 8
  total += t;
  Out[t] = total;
}
