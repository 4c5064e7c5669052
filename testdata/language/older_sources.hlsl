// With -Gec an invocation writes to its own copy of a uniform. `#line` can be ignored.
// RUN: weft sim -T cs_6_0 -Gec %s --set Constants=5,7 --set 'Out=0*4' --expect Out=11,12,5,500
// RUN: weft sim -T cs_6_0 -Gec -O0 -ignore-line-directives %s --set Constants=5,7 --set 'Out=0*4' \
// RUN:   --expect Out=11,12,5,27
// RUN: not weft -T cs_6_0 -Gec -HV 2018 %s 2>&1 | FileCheck %s

// CHECK: error: '-Gec' needs '-HV 2016'

cbuffer Constants {
  int scale;
  int bias;
};
RWStructuredBuffer<int> Out;
static int first = scale;

void Double() { scale *= 2; }

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  RenderTargetView unused { Format = Any; };
  Double();
  scale += lane + bias - 6;
  Out[lane] = scale;
  if (lane != 0) return;
  Out[2] = first;
#line 500 "elsewhere.hlsl"
  Out[3] = __LINE__;
}
