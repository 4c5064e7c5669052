// Wave operations before a `break` or `return`, in shared cases and after `continue`, in the
// simulator and on a device.
// RUN: for tool in sim run; do for level in -O0 -O3; do \
// RUN:   LP_NATIVE_VECTOR_WIDTH=256 weft $tool $level -T cs_6_5 -fspv-target-env=vulkan1.3 \
// RUN:     -fspv-enable-maximal-reconvergence %s --wave=8 --set Keys=5,7,5,9,7,5,0,9 \
// RUN:     --expect Served=3,2,3,2,2,3,1,2 --expect Returned=838,828,838,828,828,838,818,828 \
// RUN:     --expect Cases=5,57,5,257,57,5,0,257 --expect Stepped=8,8,8,8,8,8,8,8 || exit; \
// RUN: done; done

StructuredBuffer<uint> Keys;
RWStructuredBuffer<uint> Served, Returned, Cases, Stepped;

uint Together() { return WaveActiveCountBits(true); }

uint Find(uint key) {
  [unroll] for (uint i = 0; i < 10; ++i) {
    if (i == key) return Together();
  }
  return 0;
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  const uint key = Keys[lane];
  while (true) {
    if (key == WaveReadLaneFirst(key)) {
      Served[lane] = Together();
      break;
    }
  }

  uint found = Together();
  found = found * 10 + Find(key);
  Returned[lane] = found * 10 + Together();

  uint digits = 0;
  switch (key) {
    case 9:
      digits = Together();
    case 7:
      digits = digits * 10 + Together() + 1;
      digits = digits * 10 + 7;
      break;
    case 5:
    case 6:
      digits = Together() + 2;
  }
  Cases[lane] = digits;

  for (uint i = 0; i < 2; Stepped[lane] = Together(), ++i) {
    if (key > 5) continue;
    ++digits;
  }
}
