// Literal types, the usual conversions, splats, truncations and flat casts.
// RUN: weft sim -T cs_6_6 -Wno-conversion %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -Wno-conversion -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -Wno-conversion -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

struct Pair {
  int a;
  float2 b;
};
struct Triple {
  float values[3];
};

void Literals() {
  EXPECT(7 / 2, 3);
  EXPECT(7 / 2.0, 3.5);
  EXPECT(In(0xFFFFFFFFu) + 1, 0);
  EXPECT((uint64_t)(0xFFFFFFFF + 1), 1ull << 32);
  EXPECT(In(1.0l) + 1e-12 > 1, true);
  EXPECT((In(true) ? 1 : 2) / 2, 0);
  EXPECT((In(true) ? 1 : 2) * 0.5, 0.5);
  EXPECT(1.xxx + 0.5.xxx, float3(1.5, 1.5, 1.5));
  EXPECT(010 + 0x10 + 'a', 121);
  EXPECT(isinf(In(1.#INF)), true);
}

void Arithmetic() {
  EXPECT((In(float2(1, -1)) > 0) * 2.0, float2(2, 0));
  int3 v = In(3);
  v *= 0.5;
  EXPECT(v, 1);
  EXPECT(In(-1) < In(1u), false);
  EXPECT(In(true) + In(true), 2);
  EXPECT(In(-7) % In(3), -1);
  EXPECT(In(-7.5) % In(2.0), -1.5);
  EXPECT(In(1) << In(33), 2);
  EXPECT(In(-8) >> In(1u), -4);
  EXPECT((int)In(-1.9), -1);
  EXPECT((bool)In(0.25), true);
}

void Shapes() {
  // The constant parts of these differ only where they are still undefined.
  EXPECT(dot(float3(0, In(1.0), In(2.0)), In(float3(1, 1, 1))), 3);
  EXPECT(dot(float3(0, 0, In(2.0)), In(float3(1, 1, 1))), 2);
  float2 shortened = In(float4(1, 2, 3, 4));
  EXPECT(shortened, float2(1, 2));
  EXPECT(In(float3(1, 2, 3)) + In(float2(10, 20)), float2(11, 22));
  float3x3 m = float3x3(1, 2, 3, In(float3(4, 5, 6)), 7, 8, 9);
  EXPECT((float2x2)m, float2x2(1, 2, 4, 5));
  EXPECT((float4)(float2x2)m, float4(1, 2, 4, 5));
  EXPECT((float3x1)m, float3x1(1, 4, 7));
  EXPECT((int2x2)In(2.5), int2x2(2, 2, 2, 2));
}

void Aggregates() {
  Pair pair = (Pair)In(1.5);
  EXPECT(float3(pair.a, pair.b), float3(1, 1.5, 1.5));
  Triple triple = (Triple)pair;
  EXPECT(triple.values[2], 1.5);
  EXPECT((int3)triple, 1);
  Pair pairs[] = {1, 2, 3, {pair}, In(float3(7, 8, 9))};
  EXPECT(sizeof(pairs), 36);
  EXPECT(pairs[In(2)].b, float2(8, 9));
  EXPECT(pairs[1].a, 1);
}

[numthreads(1, 1, 1)]
void main() {
  Literals();
  Arithmetic();
  Shapes();
  Aggregates();
  FINISH;
}
