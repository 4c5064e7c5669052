// RUN: weft sim -T cs_6_2 -enable-16bit-types %s --set Failed=-1 --set Words=0..15 --set 'Bytes=-1*16' --set 'Items=0*12' --expect Failed=0 --expect Queue=5 --expect counter.var.Queue=1 --expect Bytes=1,0x00030002,0xffff0004,-1,5,6,1,-1,0x0007ffff,0xffff0008,1,3,2,4
// RUN: weft run -T cs_6_2 -enable-16bit-types %s --set Failed=-1 --set Words=0..15 --set 'Bytes=-1*16' --set 'Items=0*12' --expect Failed=0 --expect Queue=5 --expect counter.var.Queue=1 --expect Bytes=1,0x00030002,0xffff0004,-1,5,6,1,-1,0x0007ffff,0xffff0008,1,3,2,4

#include "expect.hlsli"

// At 0, 4, 16 and 24.
struct Mixed {
  uint first;
  uint16_t3 halves;
  uint64_t wide;
  bool truth;
};

struct Item {
  float3 position;
  uint id;
};

ByteAddressBuffer Words;
RWByteAddressBuffer Bytes;
RWStructuredBuffer<Item> Items;
AppendStructuredBuffer<uint> Queue;

[numthreads(1, 1, 1)]
void main() {
  uint size, count, stride;
  Words.GetDimensions(size);
  Items.GetDimensions(count, stride);
  EXPECT(uint3(size, count, stride), uint3(64, 3, 16));

  EXPECT(Words.Load3(In(8)), uint3(2, 3, 4));
  EXPECT(Words.Load<uint16_t3>(In(6)), uint16_t3(0, 2, 0));
  EXPECT(Words.Load<uint2x3>(0), uint2x3(0, 2, 4, 1, 3, 5));
  const Mixed loaded = Words.Load<Mixed>(In(8));
  EXPECT(uint4(loaded.first, loaded.halves), uint4(2, 3, 0, 4));
  EXPECT(loaded.wide, 7ull << 32 | 6);
  EXPECT(loaded.truth, true);

  const Mixed stored = {1, uint16_t3(2, 3, 4), 6ull << 32 | 5, true};
  Bytes.Store(0, stored);
  Bytes.Store(In(34), uint16_t2(7, 8));
  Bytes.Store(40, uint2x2(1, 2, 3, 4));

  EXPECT(Items.IncrementCounter(), 0);
  EXPECT(Items.IncrementCounter(), 1);
  EXPECT(Items.DecrementCounter(), 1);
  Items[2].id = 9;
  EXPECT(Items.Load(2).id, 9);
  Queue.Append(5);
  FINISH;
}
