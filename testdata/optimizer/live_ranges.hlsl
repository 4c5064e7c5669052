// Shapes that a driver makes better code of: short-lived values, and no needless copies of loops.
//
// RUN: weft -T cs_6_0 -E Apart %s | FileCheck %s --check-prefix=APART
// RUN: weft -T cs_6_0 -E Nested %s | FileCheck %s --check-prefix=NESTED --implicit-check-not=OpLoopMerge
// RUN: weft -T cs_6_0 -E Level %s | FileCheck %s --check-prefix=LEVEL --implicit-check-not=OpConvertFTo

RWStructuredBuffer<float> Out;
float Scale;
uint Rings;
float Sizes[8];

// The uniform is loaded once, but its root is taken where it is used.
// APART: [[SCALE:%.+]] = OpLoad %float
// APART: OpBranchConditional
// APART: Sqrt [[SCALE]]
// APART: OpBranchConditional
// APART: Sqrt [[SCALE]]
[numthreads(8, 1, 1)]
void Apart(uint lane : SV_GroupIndex) {
  if (lane < 2) Out[lane] = sqrt(Scale);
  if (lane > 5) Out[lane] = sqrt(Scale);
}

// NESTED: OpLoopMerge {{.*}} {{Unroll|PartialCount}}
// NESTED: OpLoopMerge
[numthreads(1, 1, 1)]
void Nested() {
  [unroll(4)] for (uint ring = 0; ring < Rings; ++ring) {
    for (uint i = 0; i <= ring; ++i) Out[i] += Scale;
  }
}

float SizeOf(uint level) { return Sizes[level]; }

// A float is an index as it is a `uint`, so the two are one load.
// LEVEL: OpConvertFToU
[numthreads(1, 1, 1)]
void Level() { Out[0] = Sizes[Scale] * SizeOf(Scale); }
