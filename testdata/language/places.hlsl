// Swizzles, subscripts and bit-fields, read and written.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

struct Packed {
  uint low : 4;
  int middle : 12;
  uint high : 16;
  uint next : 1;
};

struct Bytes {
  uint first : 8;
  uint second : 8;
  float rest;
};

struct Apart {
  uint first : 8;
  uint : 0;
  uint second : 8;
};

struct Nested {
  int before;
  struct {
    int inner;
    struct { int innermost; };
  };
  int after;
  int Sum() { return inner + innermost; }
};

groupshared float4 shared_vector;
static const float kWeights[] = {0.25, 0.5, 0.75};

void Vectors() {
  float4 v = In(float4(1, 2, 3, 4));
  v.wy = v.xz;
  EXPECT(v, float4(1, 3, 3, 1));
  v.wzyx.yx += float2(10, 20);
  EXPECT(v, float4(1, 3, 13, 21));
  v.zx[In(1)] = 5;
  v[In(3)]++;
  EXPECT(v.rgba, float4(5, 3, 13, 22));
  shared_vector = 0;
  shared_vector.zx = v.xy;
  EXPECT(shared_vector, float4(3, 0, 5, 0));
  EXPECT(kWeights[In(2)], 0.75);
}

void Matrices() {
  int2x3 m = In(int2x3(1, 2, 3, 4, 5, 6));
  EXPECT(m._m10_m02, int2(4, 3));
  m._11_23 = int2(7, 8);
  m[In(1)].xy = m[0].zy;
  m[0][In(1)] = 9;
  EXPECT(m, int2x3(7, 9, 3, 3, 2, 8));
  int3x1 column = In(int3x1(1, 2, 3));
  column[In(2)] = 5;
  EXPECT(column._m20_m00, int2(5, 1));
}

void BitFields() {
  Packed packed = {In(0x1F), -3, 0xABCD, 1};
  EXPECT(sizeof(Packed), 12);  // a field of another type starts a word
  EXPECT(int4(packed.low, packed.middle, packed.high, packed.next), int4(15, -3, 0xABCD, 1));
  packed.middle += In(2051);
  packed.low++;
  EXPECT(int3(packed.low, packed.middle, packed.high), int3(0, -2048, 0xABCD));

  // Casts go by words, and lists by fields.
  Bytes bytes = (Bytes)In(0x0201);
  EXPECT(float3(bytes.first, bytes.second, bytes.rest), float3(1, 2, 0x0201));
  bytes.second = 3;
  EXPECT((uint)bytes, 0x0301);
  EXPECT((uint2)bytes, uint2(0x0301, 0x0201));
  EXPECT((uint3)bytes, uint3(1, 3, 0x0201));
  const uint3 fields = {bytes};
  EXPECT(fields, uint3(1, 3, 0x0201));
}

void Unnamed() {
  const Apart apart = {In(1), 2};
  EXPECT(uint3(sizeof(Apart), apart.first, apart.second), uint3(8, 1, 2));
  Nested nested = {In(1), 2, 3, 4};
  nested.innermost += 10;
  EXPECT(int4(sizeof(Nested), nested.inner, nested.Sum(), nested.after), int4(16, 2, 15, 4));
}

[numthreads(1, 1, 1)]
void main() {
  Vectors();
  Matrices();
  BitFields();
  Unnamed();
  FINISH;
}
