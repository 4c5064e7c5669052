// A 5x5 binomial blur of a square image, clamped at its edges.
//
// RUN: weft sim -T cs_6_0 %s --set Size=8 --set 'In=256,512,0,256,0*252' --expect Out=121,242,0,121,55,110,0,55,11,22,0,11,0
// RUN: weft sim -T cs_6_0 -O0 %s --set Size=8 --set 'In=256,0*255' --expect Out=121,0,0,0,55
// TIME: --groups=32,32,16 --set Size=256 --set In=1..262144 --set 'Out=0*262144' --expect Out=_

StructuredBuffer<float4> In;
RWStructuredBuffer<float4> Out;
cbuffer Constants { int Size; }

static const float kWeights[5] = {1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};

float4 Pixel(int2 position) {
  const int2 inside = clamp(position, 0, Size - 1);
  return In[inside.y * Size + inside.x];
}

[numthreads(8, 8, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  float4 sum = 0;
  for (int y = -2; y <= 2; ++y) {
    [unroll]
    for (int x = -2; x <= 2; ++x) {
      sum += Pixel(int2(thread.xy) + int2(x, y)) * kWeights[x + 2] * kWeights[y + 2];
    }
  }
  Out[thread.y * Size + thread.x] = sum;
}
