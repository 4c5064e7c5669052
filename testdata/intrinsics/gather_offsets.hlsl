// Each texel of the image is its own number.
// RUN: echo --set Failed=-1 --expect Failed=0 --set One=1 --set Image=4x4:$(seq -s, -f %%g,0*3 0 15) > %t
// RUN: set -f; for level in -O0 -O3; do weft run -T cs_6_0 $level %s $(cat %t) || exit; done
// RUN: weft -T cs_6_0 %s | FileCheck %s

// CHECK: OpTypeArray %v2int %uint_4

#include "expect.hlsli"

Texture2D<float> Image;
SamplerState Nearest;
int One;

float4 Around(int r) {
  return Image.GatherRed(Nearest, 0.5, int2(-r, 0), int2(0, r), int2(r, 0), int2(0, -r));
}

[numthreads(1, 1, 1)]
void main() {
  const float4 kEach = {8, 14, 7, 1};
  EXPECT(Around(One), kEach);
  EXPECT(Around(1), kEach);
  int r = 1;
  EXPECT(Image.GatherRed(Nearest, 0.5, int2(-r, 0), int2(0, r), int2(r, 0), int2(0, -r)), kEach);
  // Constant expressions name the texels themselves.
  EXPECT(Image.GatherRed(Nearest, 0.5, int2(-1, 0), int2(0, 1), int2(1, 0), int2(0, -1)),
         float4(4, 9, 6, 1));
  FINISH;
}
