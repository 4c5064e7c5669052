// A value keeps the signedness that it was loaded with, and arithmetic gives the one that is stored.
// RUN: weft -T cs_6_0 %s | FileCheck %s --implicit-check-not=OpBitcast

// CHECK: [[A:%.+]] = OpLoad %int
// CHECK: [[B:%.+]] = OpIMul %int [[A]]
// CHECK: OpStore {{%.+}} [[B]]
// CHECK: OpAtomicSMax %int
// CHECK: [[TEXEL:%.+]] = OpImageFetch %v4int
// CHECK: OpImageWrite {{%.+}} {{%.+}} [[TEXEL]]

RWStructuredBuffer<int> Numbers;
Texture2D<int4> Source;
RWTexture2D<int4> Target;

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  Numbers[1] = Numbers[0] * 3;
  InterlockedMax(Numbers[2], -5);
  Target[id] = Source[id];
}
