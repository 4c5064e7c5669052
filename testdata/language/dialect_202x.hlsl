// RUN: weft sim -T cs_6_6 -HV 202x -Wno-conversion %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

[numthreads(1, 1, 1)]
void main() {
  EXPECT(In(bool2(false, true)) ? 1 : 2, 2);
  EXPECT(sizeof(1.0), 4);

  // Literals have C's types.
  static_assert(sizeof(2147483647) == 4 && sizeof(2147483648) == 8 && sizeof(0xFFFFFFFF) == 4);
  static_assert(sizeof(1l) == 8 && sizeof(4294967296u) == 8 && sizeof(1.0l) == 8);
  EXPECT(0xFFFFFFFF + 1, 0);
  EXPECT(1 << 31 < 0, true);
  EXPECT(-1 < 0x80000000, false);
  EXPECT(16777216.0 + 1.0 - 16777216.0, 0);
  EXPECT((double)0.1 == 0.1l, false);

  // A count is a hint, and never ends a loop early.
  uint rounds = 0;
  [unroll(2)] for (uint i = 0; i < In(5); ++i) ++rounds;
  EXPECT(rounds, 5);
  FINISH;
}
