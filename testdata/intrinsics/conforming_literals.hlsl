// After HLSL 2021 a literal has an ordinary type, which takes part in choosing an intrinsic's.
// RUN: weft sim -T cs_6_2 -enable-16bit-types -HV 202x %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

[numthreads(1, 1, 1)]
void main() {
  EXPECT(sizeof(max(In(half(1)), 0.5)), 4);
  EXPECT(uint3(sizeof(0x80000000), sizeof(2147483647), sizeof(2147483648)), uint3(4, 4, 8));
  EXPECT(max(In(1), 0x80000000), 0x80000000);
  EXPECT(double(0.1), double(0.1f));
  FINISH;
}
