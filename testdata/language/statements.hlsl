// Control flow, and the short circuits of HLSL 2021.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

static int calls = 0;
bool Count(bool result) {
  ++calls;
  return result;
}

int Classify(int x) {
  int result = 0;
  switch (x) {
    int late;
    case 0:
    case 1:
      result += 1;
    default:
      late = 10;
      result += late;
      break;
    case 2: {
      result = 100;
      case 3:
        return result + 5;
    }
  }
  return result;
}

[numthreads(1, 1, 1)]
void main() {
  EXPECT(int4(Classify(In(1)), Classify(In(2)), Classify(In(3)), Classify(In(9))),
         int4(11, 105, 5, 10));

  EXPECT(Count(In(false)) && Count(true), false);
  EXPECT(Count(In(true)) || Count(true), true);
  EXPECT(In(true) ? Count(true) : Count(false), true);
  EXPECT(calls, 3);

  int total = 0;
  for (int i = 0, j = In(10); i < j; ++i, --j) {
    if (i == 1) continue;
    if (int rest = i % 2) total += 100 * rest;
    else if (i == 4) break;
    else total += j;
  }
  EXPECT(total, 118);
  do total = 0; while (false);
  while (int left = In(3) - total) total += left > 1 ? 2 : 1;
  EXPECT(total, 3);
  FINISH;
}
