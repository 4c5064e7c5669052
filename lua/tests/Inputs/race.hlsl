RWStructuredBuffer<uint> Out;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[0] = i + 1;
  printf("wrote %u", i + 1);
}
