// The image has four texels, whose red components are 1, 2, 3 and 4.
// RUN: echo --set Failed=-1 --expect Failed=0 --set Image=2x2:1,10,0,0,2,20,0,0,3,30,0,0,4,40,0,0 --set Layers=1x1x2:5,0,0,0,6,0,0,0 --set 'Storage=2x1:0*4' --expect Storage=0,0,7,8 > %t
// RUN: weft sim -T cs_6_2 -enable-16bit-types %s $(cat %t)
// RUN: weft run -T cs_6_2 -enable-16bit-types %s $(cat %t)
// RUN: weft run -T cs_6_2 -enable-16bit-types -O0 %s $(cat %t)

#include "expect.hlsli"

Texture2D<half2> Image;
Texture2DArray<int> Layers;
RWTexture2D<float2> Storage;
SamplerState Nearest;

float Neighbour(int2 offset) { return Image.SampleLevel(Nearest, 0.25, 0, offset).x; }

[numthreads(1, 1, 1)]
void main() {
  EXPECT(Image[uint2(1, 0)], half2(2, 20));
  EXPECT(Image.mips[0][uint2(0, 1)].x, 3);
  EXPECT(Image.Load(0, int2(1, 1)).x, 4);
  EXPECT(Image.Load(0, In(int2(0, 1))).x, 3);
  EXPECT(Layers.Load(int4(-1, 0, 1, 0), In(int2(1, 0))), 6);
  EXPECT(Image.SampleGrad(Nearest, float2(0.75, 0.25), 0, 0).y, 20);

  // An offset may become a constant only through inlining and unrolling.
  float sum = 0;
  for (int y = 0; y < 2; ++y) sum += Neighbour(int2(1, y));
  EXPECT(sum, 6);

  EXPECT(Image.Gather(Nearest, 0.5), half4(3, 4, 2, 1));
  EXPECT(Image.GatherGreen(Nearest, 0.5, In(int2(1, 0))), half4(40, 40, 20, 20));
  EXPECT(Image.GatherRed(Nearest, 0.5, In(int2(1, 0)), int2(0, -1), int2(-1, 0), int2(0, 1)), half4(4, 2, 1, 3));

  uint width, height, layers, levels;
  Layers.GetDimensions(0, width, height, layers, levels);
  EXPECT(uint4(width, height, layers, levels), uint4(1, 1, 2, 1));
  float2 size;
  Storage.GetDimensions(size.x, size.y);
  EXPECT(size, float2(2, 1));

  Storage[uint2(1, 0)] = float2(7, 6);
  Storage[uint2(1, 0)].y += 2;
  FINISH;
}
