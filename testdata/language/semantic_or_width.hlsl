// After a field's colon a lone name is a semantic, and any other expression a bit-field's width.
// RUN: weft sim -T cs_6_0 %s --set 'Out=0*3' --expect Out=12,4,4 2>&1 | FileCheck %s --implicit-check-not=warning:

static const uint BITS = 3;
enum Stream { NORMAL = 2 };

struct Named {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'BITS' is a semantic here; for a bit-field's width, write '(BITS)'
  uint a : BITS;
  uint b : NORMAL, c : Undeclared;
};
struct Packed {
  uint a : (BITS);
  uint b : BITS + 1;
  uint c : Stream::NORMAL;
};
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
  Packed packed = {12, 0, 0};
  Out[0] = sizeof(Named);
  Out[1] = sizeof(Packed);
  Out[2] = packed.a;
}
