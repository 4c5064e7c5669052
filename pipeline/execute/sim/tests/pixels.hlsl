// A pixel shader runs as one quad, and a discarded pixel writes nothing.
// RUN: weft sim %s -T ps_6_0 -fspv-target-env=vulkan1.3 --groups=4 --set TEXCOORD=1,3,11,-2 \
// RUN:   --expect SV_Target=2,10,2,-5,-13,10,0,0

float2 main(float u : TEXCOORD) : SV_Target {
  clip(u);
  return float2(ddx_fine(u), ddy_fine(u));
}
