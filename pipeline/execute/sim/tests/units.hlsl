// A unit runs, whichever pass it was saved after.
// RUN: weft %s -T cs_6_0 -fspv-flatten-resource-arrays --time-passes -Fo %t.spv 2>&1 \
// RUN:   | grep -oE '\b[a-z]+(-[a-z]+)*(:[0-9])?$' | grep -vx 'pass\|total' > %t.passes
// RUN: grep -x select-instructions %t.passes
// RUN: for pass in $(cat %t.passes); do \
// RUN:   weft %s -T cs_6_0 -fspv-flatten-resource-arrays --stop-after=$pass > %t.weft && \
// RUN:   weft sim %t.weft --set 'Levels[1]=4,5' --expect 'Levels[1]=4,7' || exit 1; done

// A trace names the blocks of the same flags' disassembly, and their lines.
// RUN: weft %s -T cs_6_0 > %t.text && weft sim %s -T cs_6_0 --trace --expect 'Levels[1]=_' >> %t.text
// RUN: FileCheck %s < %t.text
// CHECK: [[ENTRY:%[0-9]+]] = OpLabel
// CHECK: [[THEN:%[0-9]+]] = OpLabel
// CHECK: wave 0 xx [[ENTRY]] {{.*}}units.hlsl:[[@LINE+6]]
// CHECK: wave 0 .x [[THEN]] {{.*}}units.hlsl:[[@LINE+7]]

RWStructuredBuffer<uint> Levels[2];

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i != 0) {
    Levels[1][i] += 2;
  }
}
