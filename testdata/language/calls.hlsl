// Overloads, default arguments, and arguments that are copied in and out.
// RUN: weft sim -T cs_6_6 -Wno-conversion %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -Wno-conversion -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -Wno-conversion -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

int Which(int x) { return 1; }
int Which(uint x) { return 2; }
int Which(float x) { return 3; }
int Which(float3 x) { return 4; }
int Which(min16float x) { return 5; }
int Mixed(float x, float y) { return 1; }
int Mixed(int x, int y) { return 2; }
float2 dot(bool only) { return 42; }

int Add(int a, int b = 10);
int Add(int a, int b) { return a + b; }

static int global = 1;
void Bump(inout int x) {
  x += 1;
  global += 10;
}
void Both(inout int a, inout int b) {
  a += 1;
  b += 10;
}
void Halve(float2 whole, out float2 part) { part = whole / 2; }

int Next() {
  static int count = In(5);
  return count++;
}

[numthreads(1, 1, 1)]
void main() {
  EXPECT(int4(Which(1), Which(1u), Which(1.0), Which((min16float)1)), int4(1, 2, 3, 5));
  EXPECT(int2(Which(int3(1, 2, 3)), Which(float4(1, 2, 3, 4).xyz)), 4);
  EXPECT(Mixed(In(1.5), 1.0), 1);
  EXPECT(dot(true).y + dot(float2(1, 2), float2(3, 4)), 53);
  EXPECT(Add(In(1)) + Add(1, 2), 14);

  Bump(global);
  EXPECT(global, 2);
  int twice = In(0);
  Both(twice, twice);
  EXPECT(twice, 10);
  int4 v = 0;
  Halve(In(float2(5, 9)), v.wx);
  EXPECT(v, int4(4, 0, 0, 2));

  Next();
  EXPECT(Next(), 6);
  FINISH;
}
