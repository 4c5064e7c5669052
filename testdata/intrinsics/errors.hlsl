// RUN: not weft -T ps_6_6 -DCALLS %s 2>&1 | FileCheck %s --check-prefix=CALLS
// RUN: not weft -T ps_6_6 %s 2>&1 | FileCheck %s

Texture2D Image;
SamplerComparisonState Less;
RWStructuredBuffer<float> Floats;
ByteAddressBuffer Bytes;

// Only a function that is reached needs to be expressible.
void Unreached() { abort(); }

float4 main(float2 uv : UV, uint flags : FLAGS) : SV_Target {
#ifdef CALLS
  // CALLS: errors.hlsl:[[@LINE+2]]:{{.*}} error:
  // CALLS: T<shape> lerp(T<shape>, T<shape>, T<shape>), where T is half or float
  lerp(uv, 1);
  // CALLS: errors.hlsl:[[@LINE+2]]:{{.*}} error:
  // CALLS: float4 Sample(SamplerState, float2 coordinate, [int2 offset, float clamp, out uint status])
  Image.Sample(uv);
  // CALLS: errors.hlsl:[[@LINE+1]]:{{.*}} error: {{.*}}sampler feedback
  FeedbackTexture2D<0> feedback;
#endif
  // CHECK: errors.hlsl:[[@LINE+1]]:{{.*}} error: 'InterlockedAdd' needs a 32-bit or 64-bit integer
  InterlockedAdd(Floats[0], 1);
  // CHECK: errors.hlsl:[[@LINE+1]]:{{.*}} error: 'Barrier' needs constant flags
  Barrier(flags, DEVICE_SCOPE);
  // CHECK: errors.hlsl:[[@LINE+1]]:{{.*}} error: 'Load' takes only numbers
  Bytes.Load<Texture2D>(0);
  // CHECK: errors.hlsl:[[@LINE+1]]:{{.*}} error: 'GatherCmpBlue' has no equivalent in Vulkan
  return Image.GatherCmpBlue(Less, uv, 0.5);
}
