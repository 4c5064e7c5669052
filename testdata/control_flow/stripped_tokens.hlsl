// Where no loop has a `break` or `return`, `convergence-tokens` restores what the front end said.
// RUN: weft -T cs_6_5 -fspv-target-env=vulkan1.3 %s -Fo %t.spv
// RUN: weft -T cs_6_5 -fspv-target-env=vulkan1.3 %s --stop-after=parse-hlsl \
// RUN:   | sed -E -e '/convergence\.(entry|loop)/d' -e 's/ \[ "convergencectrl"[^]]*\]//' \
// RUN:     -e '/^; properties:/s/ ?tokens//' > %t.weft
// RUN: not grep convergencectrl %t.weft
// RUN: weft %t.weft -Fo %t.stripped.spv
// RUN: cmp %t.spv %t.stripped.spv

RWStructuredBuffer<uint> Out;

uint Count(uint trips) {
  uint total = 0;
  while (trips-- > 0) total += WaveActiveCountBits(true);
  return total;
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  for (uint i = 0; i < lane; ++i) {
    if (i == Out[8]) continue;
    do Out[lane] += Count(i);
    while (WaveActiveAnyTrue(Out[lane] < 9));
  }
  Out[lane] += WaveActiveSum(lane);
}
