// RUN: RECONVERGES=1 %S/through_clang %s %t --set In=1,2,3,4,5,6,11,12,13,14,15,16 --set Texels=1..8 \
// RUN:   --set Raw=0*5 --set 'Several[0]=0' --set 'Several[1]=0' \
// RUN:   --expect Out=11,12,13,14,15,17,1,2,3,4,5,7 --expect Texels=2,-1,6,8,10,-1,14,16 \
// RUN:   --expect Log=2,20,2,20 --expect counter.var.Log=4 \
// RUN:   --expect 'Several[0]=7' --expect 'Several[1]=8'

struct Item {
  float3 position;
  int tags[2];
  uint age;
};

StructuredBuffer<Item> In : register(t0);
RWStructuredBuffer<Item> Out : register(u1, space1);
RWBuffer<float4> Texels;
RWByteAddressBuffer Raw;
AppendStructuredBuffer<uint> Log;
RWStructuredBuffer<uint> Several[2] : register(u8);

Item Aged(StructuredBuffer<Item> items, uint index) {
  Item item = items[index];
  ++item.age;
  return item;
}

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = Aged(In, 1 - i);
  Texels[i] = Texels[i] * 2;
  Texels[i].y = -1;
  Several[NonUniformResourceIndex(i)][0] = 7 + i;

  uint count, stride, bytes;
  In.GetDimensions(count, stride);
  Raw.GetDimensions(bytes);
  for (uint turn = 0; turn < 2; ++turn) {
    if (turn != i) continue;
    Log.Append(count);
    Log.Append(bytes);
  }
}
