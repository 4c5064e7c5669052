// A struct in a buffer has offsets, integers for bools and arrays for what a value holds as a
// matrix. Copies convert, in every version of SPIR-V.
// RUN: weft sim -T cs_6_0 %s --set In=-1,7,1..8,9..12 --expect Out=-1,1,1..8,9..12,-1,0,1..8,9..12
// RUN: weft sim -T cs_6_0 -O0 -fspv-target-env=vulkan1.3 %s --set In=-1,7,1..8,9..12 --expect Out=-1,1,1..8,9..12,-1,0,1..8,9..12

struct Item {
  int number;
  bool flag;
  float4 pair[2];
  int2x2 grid;
};

StructuredBuffer<Item> In;
RWStructuredBuffer<Item> Out;
groupshared Item Shared;

[numthreads(1, 1, 1)]
void main() {
  Shared = In[0];
  GroupMemoryBarrierWithGroupSync();
  Item item = Shared;
  Out[0] = In[0];
  item.flag = !item.flag;
  Out[1] = item;
}
