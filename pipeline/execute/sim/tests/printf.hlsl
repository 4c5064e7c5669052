// RUN: weft sim %s -T cs_6_0 --threads=1..2 | FileCheck %s --strict-whitespace --match-full-lines

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  //      CHECK:thread 1: -1 4294967295 ff 0FF 10 100%
  // CHECK-NEXT:thread 2: -2 4294967294 1fe 1FE 20 100%
  printf("%d %u %x %03X %o 100%%\n", -(int)i, -i, 255 * i, 255 * i, 8 * i);
  if (i != 1) return;
  // CHECK-NEXT:thread 1: 0.500000 [  0.33] 1e+10 1.0, 2.0, 3.0 1
  printf("%f [%6.2f] %g %.1v3f %d", i / 2.0, i / 3.0, i * 1e10, float3(1, 2, 3) * i, i == 1);
  // CHECK-NEXT:thread 1: 1099511627776 0.25
  printf("%lu %g", (uint64_t)i << 40, (double)i / 4);
  uint table[2];
  table[0] = 1;
  // CHECK-NEXT:thread 1: undefined %s %n %d
  printf("%u %s %n %d", table[i]);
}
