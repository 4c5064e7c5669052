// Bits, at each width.
// RUN: weft sim -T cs_6_6 -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -enable-16bit-types -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_6 -enable-16bit-types -fspv-extension=SPV_KHR_16bit_storage %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

static const uint kNone = 0xffffffff;

void Counting() {
  EXPECT(countbits(In(int16_t2(-1, 5))), uint2(16, 2));
  EXPECT(countbits(In(0x8000000100000003ull)), 4);
  EXPECT(firstbitlow(In(uint64_t3(0, 8, 1ull << 40))), uint3(kNone, 3, 40));
  EXPECT(firstbitlow(In(uint16_t2(0, 0x8000))), uint2(kNone, 15));
  EXPECT(firstbithigh(In(uint3(0, 1, 0x80000000))), uint3(kNone, 0, 31));
  EXPECT(firstbithigh(In(int3(-1, -8, 8))), uint3(kNone, 2, 3));
  EXPECT(firstbithigh(In(int16_t3(-1, -8, 8))), uint3(kNone, 2, 3));
  EXPECT(firstbithigh(In(uint64_t3(0, 9, 1ull << 40 | 1))), uint3(kNone, 3, 40));
  EXPECT(firstbithigh(In(int64_t3(-1, -8, -(1ll << 40)))), uint3(kNone, 2, 39));
  EXPECT(reversebits(In(uint16_t(3))), 0xc000);
  EXPECT(reversebits(In(6u)), 0x60000000);
  EXPECT(reversebits(In(0x100000006ull)), 0x6000000080000000ull);
}

void Reinterpreting() {
  EXPECT(asuint(In(float2x2(1, 2, -2, 0))), uint2x2(0x3f800000, 0x40000000, 0xc0000000, 0));
  EXPECT(asfloat(0xbf800000), -1);
  EXPECT(asint16(In(half(-2))), int16_t(0xc000));
  EXPECT(asfloat16(In(uint16_t(0x3c00))), 1);
  EXPECT(f32tof16(In(float2(1, -0.5))), uint2(0x3c00, 0xb800));
  EXPECT(f16tof32(In(uint2(0xffff3c00, 0xb800))), float2(1, -0.5));
  uint2 low, high;
  asuint(In(double2(1, 1 + 1.0l / (1ull << 52))), low, high);
  EXPECT(uint4(low, high), uint4(0, 1, 0x3ff00000, 0x3ff00000));
  EXPECT(asdouble(low, high).y - 1, 1.0l / (1ull << 52));
}

void Packing() {
  const int4 v = In(int4(-200, -1, 5, 300));
  EXPECT(pack_s8(v), 0x2c05ff38);
  EXPECT(pack_clamp_s8(v), 0x7f05ff80);
  EXPECT(pack_clamp_u8(int16_t4(v)), 0xff050000);
  EXPECT(unpack_s8s32(In(0x7f05ff80u)), int4(-128, -1, 5, 127));
  EXPECT(unpack_u8u16(In(0x7f05ff80u)), uint16_t4(128, 255, 5, 127));
  EXPECT(dot4add_i8packed(In(0x01ff0203u), 0x040506ff, 100), 108);
  EXPECT(dot4add_u8packed(In(0x01ff0203u), 0x04050601, 100), 1394);
  EXPECT(dot2add(In(half2(1, 2)), half2(3, 4), 0.5), 11.5);
  EXPECT(AddUint64(In(uint4(kNone, 1, 2, 3)), uint4(2, 1, 2, 3)), uint4(1, 3, 4, 6));
  EXPECT(msad4(In(0x00000a05u), uint2(0x09090c01, 0), 100).x, 106);
}

[numthreads(1, 1, 1)]
void main() {
  Counting();
  Reinterpreting();
  Packing();
  FINISH;
}
