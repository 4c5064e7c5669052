// An offset that was never set is still a constant to SPIR-V, or no constant offset at all.
// RUN: weft -T cs_6_0 -no-warnings %s | FileCheck %s

Texture2D Image;
SamplerState Nearest;
RWStructuredBuffer<float4> Out;

// CHECK: OpImageSampleExplicitLod {{.*}} Lod|ConstOffset
// CHECK: OpImageGather {{.*}} Offset
[numthreads(1, 1, 1)]
void main() {
  int2 offset;
  offset.x = 1;
  Out[0] = Image.SampleLevel(Nearest, 0, 0, offset);
  Out[1] = Image.Gather(Nearest, 0, offset);
}
