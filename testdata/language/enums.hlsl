// In a buffer an enum is an `int`, whatever it is based on.
// RUN: weft -T cs_6_2 -enable-16bit-types %s | FileCheck %s

// CHECK: OpMemberDecorate %Item 1 Offset 4
// CHECK: OpMemberDecorate %Item 2 Offset 8
// CHECK: %Item = OpTypeStruct %int %int %uint{{$}}

enum Narrow : uint16_t { kNarrow = 1 };
enum Wide : uint { kWide = 2 };

struct Item {
  Narrow narrow;
  Wide wide;
  uint plain;
};
RWStructuredBuffer<Item> Items;

[numthreads(1, 1, 1)]
void main() { Items[0].plain = (uint)Items[1].narrow + (uint)Items[1].wide; }
