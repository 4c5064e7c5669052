// Flags and pragmas turn warnings on, off and into errors.
// RUN: %S/Inputs/verify.py %s

#define LOSE(name) static float2 name = float3(1, 2, 3).xyz

//--- -WX
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
static float2 a = float3(1, 2, 3);
#pragma clang diagnostic push
#pragma clang diagnostic warning "-Wconversion"
static float2 b = float3(1, 2, 3);  // warning: implicit truncation ... [-Wconversion]
#pragma clang diagnostic pop
LOSE(c);
#pragma dxc diagnostic pop
static float2 d = float3(1, 2, 3);  // error: implicit truncation ... [-Werror,-Wconversion]
//--- -Wno-conversion
static float2 a = float3(1, 2, 3);
#pragma dxc diagnostic error "-Wconversion"
static float2 b = float3(1, 2, 3);  // error: implicit truncation ... [-Werror,-Wconversion]
//---
// A template obeys the pragmas where it stands, and a macro may hold them.
#define QUIETLY(code) \
  _Pragma("dxc diagnostic push") _Pragma("dxc diagnostic ignored \"-Wconversion\"") \
  code _Pragma("dxc diagnostic pop")
QUIETLY(template <typename T> float2 Front(T v) { return v; })
static float2 a = Front(float3(1, 2, 3));
static float2 b = float3(1, 2, 3);  // warning: implicit truncation ...
//---
#pragma clang diagnostic ignored "-Wmacro-redefined"
#pragma clang diagnostic ignored "-Weffects-syntax"
#define ONE 1
#define ONE 2
technique10 Pass {}
//---
#pragma dxc diagnostic pop  // warning: pragma diagnostic pop could not pop... [-Wunknown-pragmas]
#pragma dxc diagnostic hide  // warning: pragma diagnostic expected ... [-Wunknown-pragmas]
#pragma dxc diagnostic ignored conversion  // warning: pragma diagnostic expected option name ...
//--- -WX
// What DXC does not warn of stays outside -WX.
#include "Inputs/HEADER.hlsli"  // warning: ... differs in letter case ...
#define HAS_FOG (defined(FOG))
#if HAS_FOG
#endif
//--- -Werror=nonportable-include-path
#include "Inputs/HEADER.hlsli"  // error: ... differs in letter case ...
//--- -WX
// So does what DXC refuses: weft has compiled it so far.
static uniform int a;  // warning: ... [-Wdxc-compat]
void Assigned(inout int2 v) { v = (1, 2); }  // warning: ... [-Wcomma-in-init]
void Unset(out int2 v) {}  // warning: the 'out' parameter 'v' is never written [-Wparameter-usage]
//--- -Werror=dxc-compat
namespace a::b {}  // error: ... [-Werror,-Wweft-extensions]
//--- -Wno-parentheses -Wshift-op-parentheses
int Group(int a) { return a & a | a >> a + 1; }  // warning: ... [-Wshift-op-parentheses]
//---
// A template's instances share their warnings.
template <typename T> int Round() { return 0.5; }  // warning: this number loses its fraction ...
export int Both() { return Round<int>() + Round<float>(); }  // note: in the instantiation of ...
//--- -WX
// Where weft sees more than DXC does.
globallycoherent RWByteAddressBuffer Flags;
struct Reader { void Read(RWByteAddressBuffer buffer) {} };
template <typename T> void Maybe(bool a, out T b) { if (a) b = 1; }  // warning: ... [-Wparameter-usage]
export void F(Reader reader, float2 v) {
  Maybe(true, v.x);  // note: in the instantiation of ...
  reader.Read(Flags);  // warning: ... [-Wconversion]
  v[0];  // warning: ... [-Wunused-value]
}
