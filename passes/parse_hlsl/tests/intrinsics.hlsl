// Calls that fit an intrinsic's signature, and still cannot be compiled.
// RUN: %S/Inputs/verify.py %s

RWStructuredBuffer<uint> Out;
RWByteAddressBuffer Bytes;
RWTexture2D<uint2> Pairs;
Texture2D<float> Depth;
Texture2D<int> Integers;
SamplerState Linear;
SamplerComparisonState Compare;
groupshared float Real;
struct Holder { Texture2D image; };
struct Large { uint words[1 << 20]; };

//--- -T lib_6_8
export void F(uint n, float2 uv) {
  Barrier(n, n);  // error: 'Barrier' needs constant flags
  InterlockedAdd(Real, 1);
  // error: 'InterlockedAdd' needs a 32-bit or 64-bit integer to work on, not 'float'
  InterlockedAdd(Pairs[n.xx].x, 1);
  // error: an atomic operation needs an image of scalars, not 'RWTexture2D<uint2>'
  Out[0] = vk::RawBufferLoad<uint>(0, n);
  // error: 'vk::RawBufferLoad' needs an alignment that is a constant power of two
  Out[0] = vk::RawBufferLoad<uint>(0, 3);
  // error: 'vk::RawBufferLoad' needs an alignment that is a constant power of two
  Out[0] = Integers.SampleCmpLevelZero(Compare, uv, 0);
  // error: 'SampleCmpLevelZero' needs a texture of floating-point texels
  Out[0] = Depth.GatherCmpGreen(Compare, uv, 0).x;
  // error: 'GatherCmpGreen' has no equivalent in Vulkan, which compares only the red component
  Out[0] = asint16(1);  // error: 'asint16' needs -enable-16bit-types
  Out[0] = AddUint64(n.xxx, n.xxx).x;  // error: 'AddUint64' takes vectors of two or four components
  Bytes.Load<Large>(0);  // error: 'Load' takes values of at most 262144 bytes
  Bytes.Load<Holder>(0);  // error: 'Load' takes only numbers and aggregates of them, not 'Holder'
}
//---
export void F(uint status, float2 uv) {
  Out.Load(0, status);  // error: 'Load' has no status in Vulkan for this kind of buffer
  abort();  // error: 'abort' has no equivalent in Vulkan
  tex2D(Linear, uv);  // error: 'tex2D' is from Direct3D 9: use a Texture and a SamplerState
  ProcessIsolineTessFactors(1, 1, uv.x, uv.y);
  // error: 'ProcessIsolineTessFactors' needs a hull shader's [partitioning], and the same in all of a library
  InterlockedCompareStoreFloatBitwise(Real, 1, 2);
  // error: 'InterlockedCompareStoreFloatBitwise' works only on a byte-address buffer: Vulkan cannot compare and exchange a float
}
//---
struct Bits { uint low : 4; };
groupshared Bits Shared;
export void F() {
  InterlockedAdd(Shared.low, 1);  // error: a bit-field has no address
}
//---
struct Search { RayQuery<0> query; };
export void F() {
  Search search = (Search)0;  // warning: a number cannot fill a RayQuery, so the one in 'Search' is new [-Wdxc-compat]
}
//---
Texture2D All[];
export void F() {
  All;  // error: an unbounded array of resources cannot be copied
}
//--- -T lib_6_7
RWTexture2DMS<int> Samples;
struct Search { RayQuery<0> query; };
export void F() {
  InterlockedAdd(Samples.sample[0][uint2(0, 0)], 1);  // error: one sample of a texel has no address
  Search search;
  CallShader(0, search);  // error: 'CallShader' can hand on only numbers, and 'Search' holds more
}
//---
enum Mode { kOff };
groupshared Mode Current;
export void F() {
  InterlockedAdd(Current, 1);  // error: this argument must be 'int' itself, not 'Mode'
}
//---
Texture2D All[], One;
void Replace(Texture2D list[]) {
  list[0] = One;  // error: this cannot be assigned to
}
export void F() { Replace(All); }
