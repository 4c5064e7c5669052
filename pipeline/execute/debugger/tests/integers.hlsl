// An expression's integers wrap and compare as the shader's do.
// RUN: weft sim -T cs_6_0 %s --set 'Out=0*2' --watch '16=i-1<4,big>5,big>>63,-i/2,down>>1' | FileCheck %s
// CHECK: i-1<4 false true
// CHECK: big>5 true true
// CHECK: big>>63 1 1
// CHECK: -i/2 0 2147483647
// CHECK: down>>1 -4 -4

// A function is not chosen by chance.
// RUN: not weft sim %s --function=A::g --set x=1 2>&1 | grep "several functions named 'g'"

RWStructuredBuffer<uint> Out;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  const uint64_t big = 0x8000000000000000ull + i;
  const int down = int(i) - 8;
  Out[i] = uint(big) + down;
}

namespace A { export int g(int x) { return 1; } }
namespace B { export int g(int x) { return 2; } }
