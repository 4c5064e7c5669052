cbuffer Frame : register(b5) { uint Scale; }
StructuredBuffer<uint> In : register(t6);
RWStructuredBuffer<uint> Out : register(u7);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint value = In[i];
  Out[i] = value * Scale + (value >> 1 ^ value << 3 ^ value % 5) * (Scale >> 8);
}
