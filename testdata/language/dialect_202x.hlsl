// RUN: weft sim -T cs_6_6 -HV 202x -Wno-conversion %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

[numthreads(1, 1, 1)]
void main() {
  EXPECT(In(bool2(false, true)) ? 1 : 2, 2);
  EXPECT(sizeof(1.0), 4);
  FINISH;
}
