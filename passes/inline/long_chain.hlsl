// A function that passes its own `inout` parameter on cannot be called, whatever it asks for. A
// chain of them is moved into the entry point once, and not cleaned up again at each link.
//
// RUN: python3 -c "for i in range(10000): print(f'LINK(f{i + 1}, f{i})')" > %t.links
// RUN: weft -T cs_6_0 -DLINKS='"%t.links"' %s -Fo %t.spv
// RUN: spirv-dis %t.spv | grep -c OpFunctionCall | grep -x 1

RWStructuredBuffer<uint> numbers;

#define LINK(name, next) [noinline] void name(inout uint x) { x *= 3; next(x); x ^= 1; }

[noinline] void f0(inout uint x) { x += numbers[x]; }
#include LINKS

[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint x = i;
  f10000(x);
  numbers[i] = x;
}
