// A payload is copied in and out, wherever it lives and whatever else refers to it.
// RUN: for flags in -O3 -O0 '-DHEAP -fspv-use-descriptor-heap -fspv-use-vulkan-memory-model'; do \
// RUN:   weft -T lib_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3 $flags %s -Fo %t && \
// RUN:   LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/trace %t 1 Generate Add Widen Again Again Solid+Shape \
// RUN:   || exit; done

#include "scene.hlsli"

struct Count {
  uint value;
};
struct Outer {
  uint before;
  Count inner;
};
struct Mixed {
  half small;
  double wide;
  bool3 flags;
  int16_t2 pair;
  uint64_t bits;
};
struct Tagged {
  uint tag;
};

static Count kept = {7};
RWStructuredBuffer<Count> Stored;

template <typename T>
void Miss(uint shader, inout T payload) {
  TraceRay(Scene, 0, 0xFF, 0, 1, shader, Toward(kNothing), payload);
}

[noinline] uint Twice(uint value) {
  Count count = {value};
  Miss(0, count);
  Miss(0, count);
  return count.value;
}

[shader("raygeneration")] void Generate() {
  const uint row = DispatchRaysIndex().y;
  InterlockedCompareStore(Failed[0], 0xffffffff, 0);

  Count first = {10}, second = {20};
  const uint before = first.value;
  Miss(0, first);
  Miss(0, second);
  EXPECT(uint3(before, first.value, second.value), uint3(10, 11, 21));
  EXPECT(Twice(row), row + 2);

  Outer outers[2] = {{1, 2}, {3, 4}};
  uint index = row;
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kNothing), outers[index++].inner);
  EXPECT(uint4(outers), uint4(1, 3 - row, 3, 4 + row));
  EXPECT(index, row + 1);

  // The miss shader has a `kept` of its own.
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kNothing), kept);
  EXPECT(kept.value, 8);
  Stored[row].value = 30;
  Miss(0, Stored[row]);
  EXPECT(Stored[row].value, 31);

  Mixed mixed = {1.5, 1e100l, true, false, true, -2, 3, 1ull << 40};
  Miss(1, mixed);
  EXPECT(mixed.small == 3 && mixed.wide == 2e100l && mixed.bits == 1ull << 41, true);
  EXPECT(mixed.flags, bool3(false, true, false));
  EXPECT(mixed.pair, int16_t2(3, -2));

  Count depth = {0};
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kFirstOpaque), depth);
  EXPECT(depth.value, 1221);
  TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kSecondBox), depth);
  EXPECT(depth.value, 77);
  FINISH;
}

[shader("miss")] void Add(inout Count count) { count.value += ++kept.value - 7; }

[shader("miss")] void Widen(inout Mixed mixed) {
  mixed.small *= 2;
  mixed.wide *= 2;
  mixed.flags = !mixed.flags;
  mixed.pair = mixed.pair.yx;
  mixed.bits <<= 1;
}

// It hands on the payload that it was given.
[shader("closesthit")] void Again(inout Count count, BuiltInTriangleIntersectionAttributes at) {
  const uint digit = PrimitiveIndex() + 1;
  count.value = 10 * count.value + digit;
  if (digit == 1) TraceRay(Scene, 0, 0xFF, 0, 1, 0, Toward(kSecondOpaque), count);
  count.value = 10 * count.value + digit;
}

// Each report has the attributes as they are then.
[shader("intersection")] void Shape() {
  Tagged tagged = {88};
  ReportHit(1.375, 0, tagged);
  tagged.tag = 77;
  ReportHit(1.25, 0, tagged);
}

[shader("closesthit")] void Solid(inout Count count, Tagged tagged) { count.value = tagged.tag; }
