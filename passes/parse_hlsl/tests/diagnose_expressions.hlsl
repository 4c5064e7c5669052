// Expressions that likely say something else than was meant.
// RUN: %S/Inputs/verify.py %s

//---
#define MIX(a, b, c) a & b | c
void Precedence(int a, int b, bool p, bool q, inout int r) {
  r = a & b == 0;  // warning: '==' is done before '&'; say which is meant with parentheses [-Wparentheses]
  r = a & b | 1;  // warning: '&' is done before '|'; ... [-Wbitwise-op-parentheses]
  r = p && q || !p;  // warning: '&&' is done before '||'; ... [-Wlogical-op-parentheses]
  r = a << b + 1;  // warning: '+' is done before '<<'; ... [-Wshift-op-parentheses]
  r = a + (b < 0) ? 1 : 2;  // warning: '+' is done before '?:'; ... [-Wparentheses]
  r = a == 0 & b == 0;
  r = (a & b) | (a << (b + 1));
  r = MIX(a, b, 1);
}
//---
enum class Mode { kOff, kOn };
static const int kNone = 0, kFour = 4;
void Operators(int a, double d, min16int m, int4 v, int list[2], inout int r) {
  r = 1 << a;  // warning: the type of this shift is unclear; ... [-Wambig-lit-shift]
  r = 1u << a;
  r = a / 0;  // warning: this divides an integer by zero [-Wdivision-by-zero]
  r %= kNone;  // warning: this divides an integer by zero ...
  d = d / 0;
  d %= 2;  // warning: DXC does not accept '%' on 'double' [-Wweft-extensions]
  m = m / 2;  // warning: DXC does not accept '/' on 'min16int' ...
  r = Mode::kOn + 1;  // warning: 'Mode' is an 'enum class', and no number without a cast ...
  r = v[kFour];  // warning: the index 4 is outside 'int4' [-Warray-bounds]
  r = list[-1];  // warning: the index -1 is outside 'int[2]' ...
  r = v[kFour - 1];
  +r = 3;  // warning: a unary '+' gives a value, which cannot be written to ...
}
//---
struct Packed {
  uint low : 4;
  void Set() const { low = 1; }  // warning: 'Packed::Set' is const, but writes to its object ...
  // warning: DXC does not accept a 'const' method ...
};
void Take(int a);
float4 Constants(Packed p, inout uint r, inout float f) {
  r = 1.5;  // warning: this number loses its fraction as 'uint' [-Wliteral-conversion]
  Take(-0.5);  // warning: this number loses its fraction as 'int' ...
  r = 2.0;
  r = (uint)1.5;
  r = 0x100000002;  // warning: 4294967298 becomes 2 in 32 bits [-Wconstant-conversion]
  Take(0xFFFFFFFF);
  p.low = 17;  // warning: 17 becomes 1 in 4 bits [-Wbitfield-constant-conversion]
  f = 1e39f;  // warning: '1e39f' is too large for a 'float' [-Wliteral-range]
  f = 1.0f32;  // warning: the suffix 'f32' is from HLSL 202x [-Whlsl-202x-extensions]
  f = 1.0f16;  // warning: the suffix 'f16' needs -enable-16bit-types; ...
  return (f, f, f, 1);  // warning: this list gives only its last value; ... [-Wcomma-in-init]
}
//---
globallycoherent RWByteAddressBuffer Flags;
RWByteAddressBuffer Plain;
void Read(RWByteAddressBuffer buffer);
void Coherence() {
  Read(Flags);  // warning: a 'globallycoherent' resource is taken as one that is not [-Wconversion]
  globallycoherent RWByteAddressBuffer a = Plain;  // warning: a resource that is not 'globallycoherent' ...
  globallycoherent RWByteAddressBuffer b = Flags;
  globallycoherent RWByteAddressBuffer c = ResourceDescriptorHeap[0];
}
//--- -HV 202x
groupshared int Tile[4];
void Bump(groupshared int cell);
void Arguments(int local, uint4 words) {
  Bump(Tile[1]);
  Bump(local);  // warning: this argument must be a 'groupshared' 'int' ...
  local = pack_clamp_u8(words);  // warning: 'pack_clamp_u8' takes signed integers ...
  Barrier(16, 0);  // warning: 'Barrier' has no such flag ...
  printf("%d", Bump(Tile[0]));  // error: 'printf' cannot print 'void'
}
//--- -HV 2017
ByteAddressBuffer Bytes;
void Beyond(int a, bool b, out vertices float4 mesh[2]) {
  b += 1;  // warning: '+=' is for numbers, not for 'bool' ...
  a = abs<int>(a);  // warning: 'abs' takes no template arguments ...
  a = Bytes.Load<int>(0);  // warning: DXC does not accept 'Load' with a template argument before HLSL 2018 ...
  a = WaveActiveBitOr(a);  // warning: DXC does not accept 'WaveActiveBitOr(int)' ...
  mesh[1] = mesh[0];  // warning: DXC does not accept a read of a mesh shader's output ...
}
//--- -enable-16bit-types
struct Pair { int a, b; };
void Four(out float4 v);
void Others(int a, Pair p, int list[2], inout half h, inout float2 v) {
  h = a;  // warning: conversion from 'int' to the smaller type ... may lose data [-Wconversion]
  h *= v.x;  // warning: conversion from 'float' to the smaller type ...
  h *= 0.5;
  uint16_t bits = 1;
  bits <<= a;
  a = list[0.5];  // warning: this number loses its fraction as 'uint' ...
  a = list.Length;  // warning: DXC does not accept an array's 'Length' after HLSL 2016 ...
  p = a ? p : p;  // warning: DXC does not accept '?:' on 'Pair' ...
  Four(v);  // warning: DXC does not accept 'float2' for a result of 'float4' ...
  auto copy = a;  // warning: 'auto' is from HLSL 202x [-Wc++11-extensions]
}
//---
enum class Mode { kOff };
RWByteAddressBuffer Bytes;
export void Keep(Mode mode) { Bytes.Store<Mode>(0, mode); }
