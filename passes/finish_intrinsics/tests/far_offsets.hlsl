// RUN: weft -T ps_6_0 %s -Fo %t 2>&1 | FileCheck %s --implicit-check-not=warning

Texture2D<float> Image;
Texture1D<float> Row;
SamplerState Nearest;
SamplerComparisonState Less;

// CHECK: :[[@LINE+1]]:{{.*}} warning: a device need not take an offset outside -8 to 7
float Tap(float2 uv, int x) { return Image.SampleGrad(Nearest, uv, uv, uv, int2(x, 0)); }

float main(float2 uv : UV) : SV_Target {
  float sum = Tap(uv, 7) + Tap(uv, 8) + Tap(uv, 9);
  sum += Image.Sample(Nearest, uv, int2(-8, 7)) + Image.Gather(Nearest, uv, int2(-32, 31)).x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a device need not take an offset outside -8 to 7
  sum += Image.SampleCmp(Less, uv, 0.5, int2(0, -9));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a device need not take an offset outside -8 to 7
  sum += Row.Load(0, 8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a device need not take an offset outside -32 to 31
  return sum + Image.GatherRed(Nearest, uv, 0, 1, 2, 32).x;
}
