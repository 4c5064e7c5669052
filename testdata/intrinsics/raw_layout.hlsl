// Word n of the buffer holds n, so each value says where it was found.
// RUN: weft sim -T cs_6_0 %s --set Words=0..63 --expect Found=4,8,12,14,19,24,28,32,6
// RUN: weft sim -T cs_6_0 -fvk-use-dx-layout %s --set Words=0..63 --expect Found=1,5,8,9,13,16,19,23,5

struct Inner {
  uint2 x;
  uint y;
};

struct Outer {
  uint a;
  uint4 b;
  uint c;
  Inner inner;
  uint d;
  uint3 e[2];
  uint f;
  float2x3 m;
  uint g;
};

ByteAddressBuffer Words;
RWByteAddressBuffer Found;

[numthreads(1, 1, 1)]
void main() {
  const Outer outer = Words.Load<Outer>(0);
  Found.Store4(0, uint4(outer.b.x, outer.c, outer.inner.y, outer.d));
  Found.Store4(16, uint4(outer.e[1].x, outer.f, asuint(outer.m._12), outer.g));
  const Inner pair[2] = Words.Load<Inner[2]>(0);
  Found.Store(32, pair[1].y);
}
