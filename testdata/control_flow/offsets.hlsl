// A texture offset must be constant, so the loops that compute one are unrolled at every level.
// RUN: for level in -O0 -O3; do weft $level -T ps_6_0 %s -Fo %t.spv && spirv-dis %t.spv \
// RUN:   | FileCheck %s --implicit-check-not=OpImageSample --implicit-check-not=OpLoopMerge || exit; done

// CHECK: OpLoopMerge
// CHECK-COUNT-6: OpImageSampleImplicitLod {{.*}} ConstOffset

Texture2D Image;
SamplerState Sampler;

float4 Tap(float2 uv, int2 offset) { return Image.Sample(Sampler, uv, offset); }

float4 main(float2 uv : UV, nointerpolation uint passes : PASSES) : SV_Target {
  int steps[3];
  for (int i = 0; i < 3; ++i) steps[i] = 2 * i + 1;
  float4 sum = 0;
  for (uint n = 0; n < passes; ++n) {
    for (int y = 0; y < 3; ++y) {
      for (int x = 0; x <= y; ++x) sum += Tap(uv + sum.xy, int2(steps[x], 1));
    }
  }
  return sum;
}
