// Loops in a row are not nested, however many there are.
//
// RUN: weft -T cs_6_0 -E in_a_row %s -Fo %t.spv && spirv-val %t.spv
// RUN: weft sim %t.spv --set Numbers=0 --expect Numbers=2200

#define TEN(code) code code code code code code code code code code

RWStructuredBuffer<uint> Numbers;

[numthreads(1, 1, 1)]
void in_a_row() {
  uint x = Numbers[0];
  TEN(TEN(TEN(do { ++x; } while (x & 1);)))
  TEN(TEN(do { ++x; } while (x & 1);))
  Numbers[0] = x;
}

