// A shader that does not end is stopped.
// RUN: not weft sim %s -T cs_6_0 --max-steps=10000 2>&1 | FileCheck %s --check-prefix=SIM
// SIM: still runs after 10000 steps
// RUN: not weft run %s -T cs_6_0 --groups=60000,60000 --timeout=0.2 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: still runs after 200 ms

globallycoherent RWStructuredBuffer<uint> Flag;

[numthreads(1, 1, 1)]
void main() {
  while (Flag[0] == 0) InterlockedAdd(Flag[1], 1);
}
