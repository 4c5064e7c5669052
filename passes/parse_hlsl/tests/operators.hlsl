// Operators and the types that they take.
// RUN: %S/Inputs/verify.py %s -Wno-weft-extensions

struct S { int a; };

//---
void F(S s, float f, bool b, float2 v, float2x3 m, float3x2 n) {
  f = -s;  // error: '-' cannot be applied to 'S'
  f = ~f;  // error: '~' cannot be applied to 'float'
  ++b;  // error: '++' cannot be applied to 'bool'
  s++;  // error: '++' cannot be applied to 'S'
  f = s + 1;  // error: '+' cannot be applied to 'S' and 'literal int'
  f = f << 1;  // error: '<<' cannot be applied to 'float' and 'literal int'
  f &= 1;  // error: '&' cannot be applied to 'float' and 'literal int'
  m = m + n;  // error: '+' cannot be applied to 'float2x3' and 'float3x2'
  b = v && b;  // error: the operands of '&&' must be scalars in HLSL 2021; for 'float2', use and()
  b = b || v;  // error: the operands of '||' must be scalars in HLSL 2021; for 'float2', use or()
  v = v ? 1 : 2;
  // error: the condition of '?:' must be a scalar in HLSL 2021; for 'float2', use select()
  f = b ? s : 1;  // error: '?:' cannot choose between 'S' and 'literal int'
  f = s ? 1 : 2;  // error: a condition must be a scalar, not 'S'
  f = f(1);  // error: 'float' cannot be called
  f = s(1);  // error: no method named 'operator()' in 'S'
}
uint G(Texture2D image) { return sizeof(image); }  // error: 'Texture2D<float4>' has no size
//--- -HV 2018
void F(S s, float2 v) {
  v = v && v ? 1 : 2;
  s = v ? s : s;  // error: '?:' cannot choose between 'S' and 'S'
}
