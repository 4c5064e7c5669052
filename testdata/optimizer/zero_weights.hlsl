// A resource whose values are weighted by zero leaves the module, unless the result is precise.
// RUN: weft -T ps_6_0 %s -Fc - | not grep Unused
// RUN: weft -T ps_6_0 %s -DPRECISE=precise -Fc - | grep -c OpImageFetch | grep -x 5
// RUN: weft sim -T cs_6_0 -E Check %s --set Out=3,5,0,0 --expect Out=_,_,3,5

#ifndef PRECISE
#define PRECISE
#endif

Texture2D Unused;
RWStructuredBuffer<float> Out;
static const float kNone = 0;

float4 main(float4 color : COLOR) : SV_Target {
  PRECISE float4 result = lerp(color, Unused[uint2(0, 0)], kNone);
  result += lerp(Unused[uint2(1, 0)], color, 1 - kNone);
  result += dot(Unused[uint2(2, 0)], (float4)kNone);
  result += mul((float4x4)kNone, Unused[uint2(3, 0)]);
  result += kNone / Unused[uint2(4, 0)];
  return result;
}

[numthreads(1, 1, 1)] void Check() {
  Out[2] = lerp(Out[0], Out[1], kNone);
  Out[3] = lerp(Out[0], Out[1], 1 - kNone);
}
