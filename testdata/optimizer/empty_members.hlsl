// A struct is stored member by member only if it has few members, empty ones included.
//
// RUN: weft -T cs_6_0 %s -Fo %t.spv && spirv-dis %t.spv | FileCheck %s

template <typename T>
struct Eight {
  T a, b, c, d, e, f, g, h;
};
struct Empty {};
struct Tagged {
  float number;
  Eight<Eight<Eight<Empty> > > tags;
};

RWStructuredBuffer<float> Numbers;
static Tagged all[2];

// CHECK: OpPhi %{{Tagged|_struct}}
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Tagged one = all[i];
  while (one.number < Numbers[0]) one.number += 1;
  all[i] = one;
  Numbers[1] = all[Numbers[2]].number;
}
