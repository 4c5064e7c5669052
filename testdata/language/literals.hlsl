// What is made of literals has its whole value until it meets another type.
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft -T cs_6_6 -enable-16bit-types -no-warnings -O0 -DNARROW %s | FileCheck %s

// CHECK-NOT: OpCapability {{Int64|Float64}}

#include "../intrinsics/expect.hlsli"

enum Parts { kHead = 1, kArm = 2, kLeg = 4 };
enum Top { kTop = 0x80000000, kAboveTop = kTop + 1 };
enum Huge { kSmall, kHuge = 0x100000000 };
enum Side { kLeft = -1, kRight = 1 };
struct Packed {
  Parts parts : 3;
  Side side : 2;
};

int KindOf(Parts parts) { return 1; }
int KindOf(int number) { return 2; }
int KindOf(uint number) { return 3; }
int KindOf(half number) { return 4; }
int KindOf(float number) { return 5; }

void Choices() {
  const bool yes = In(true);
  EXPECT((uint)((yes ? -8 : 8) / 2), (uint)-4);
  EXPECT((uint)((yes ? -7 : 7) % 4), (uint)-3);
  EXPECT((uint)((yes ? -8 : 8) >> 1), (uint)-4);
  EXPECT((int)((yes ? 0xFFFFFFFF : 0) / 2), 0x7FFFFFFF);
  EXPECT((int)((yes ? 0x80000000 : 0) >> 31), 1);
  EXPECT((yes ? 0xFFFFFFFF : 0) > 5, true);
  EXPECT((float)((yes ? 0x80000000 : 0) | 0x40000000), 3221225472.0);
  EXPECT((float)((yes ? 7 : 9) / 2), 3.0);
  EXPECT((uint2)(select(bool2(yes, !yes), -8, 8) / 2), uint2(-4, 4));
  EXPECT(KindOf(In((half)1) * select(yes, 1, 0.5)), 4);
}

void Intrinsics() {
  EXPECT(min(0xFFFFFFFF - 1, 5), 5);
  EXPECT(max(-1, 2) / 2, 1);
  EXPECT(max(-1, 0x80000000) / 2, 0x40000000);
  EXPECT(clamp(0x100000000, -1, 9), 9);
  EXPECT(min(0xFFFFFFFF, 5) - 6 < 0, true);
  EXPECT(sign(0xFFFFFFFF - 1), 1);
  EXPECT(floor(0.99999999999), 0);
  EXPECT(KindOf(In((half)1) * sqrt(2.0) * max(1.0, 2)), 4);
}

void Suffixes() {
  EXPECT(int3(KindOf(1l), KindOf(1ul), KindOf(0x1L)), int3(2, 3, 3));
  EXPECT(int3(sizeof(1ll), sizeof(1ULL), sizeof(5000000000l)), 8);
}

void Enums() {
  Parts parts = kHead | kLeg;
  parts |= In(kArm);
  parts &= ~kHead;
  EXPECT(parts, 6);
  EXPECT(int3(KindOf(parts ^ kArm), KindOf(~parts), KindOf(parts | 1)), int3(1, 1, 2));
  const Packed packed = {In(kLeg), kLeft};
  EXPECT(int2(packed.parts, packed.side), int2(4, -1));
  EXPECT(int3((float)In(kAboveTop) > 0, kTop >> 31, kAboveTop / kTop), 1);
}

void Wide() {
  const bool yes = In(true);
  EXPECT((uint64_t)((yes ? -8 : 8) / 2), (uint64_t)-4);
  EXPECT((uint)((yes ? 0x300000000 : 0) >> 32), 3);
  EXPECT((uint64_t)(In(0), 0x100000000), 0x100000000ull);
  EXPECT((double)max(0.1, 0.05), 0.1l);
  EXPECT(int2(sizeof(Huge), (uint64_t)In(kHuge) >> 32), int2(8, 1));
  EXPECT((double)select(yes, 0.1, 0.2), 0.1l);
}

// Each number is rounded once, to the nearest.
void Tables() {
  static const float3 kRows[] = {float3(0.1, -0.0, 16777217), float3(0x1000001000000001, 1e-45, 3.4e38f)};
  EXPECT(asuint(kRows[In(0)]), uint3(0x3DCCCCCD, 0x80000000, 0x4B800000));
  EXPECT(asuint(kRows[In(1)]), uint3(0x5D800001, 1, 0x7F7FC99E));
}

[numthreads(1, 1, 1)]
void main() {
  Tables();
  Choices();
  Intrinsics();
  Suffixes();
  Enums();
#ifndef NARROW
  Wide();
#endif
  FINISH;
}
