// -fspv-reflect gives each resource's type as the source spells it.
//
// RUN: weft -T ps_6_0 -fspv-reflect -fspv-preserve-bindings %s | FileCheck %s --implicit-check-not=UserTypeGOOGLE

#define TEXEL half3
typedef float2 Motion;
namespace scene {
struct Lamp { float power; };
// CHECK-DAG: UserTypeGOOGLE "globallycoherent rwstructuredbuffer:<scene::Lamp>"
globallycoherent RWStructuredBuffer<Lamp> Inside;
}

// CHECK-DAG: %Bare UserTypeGOOGLE "texture3d"
// CHECK-DAG: %Expanded UserTypeGOOGLE "texture2d:<half3>"
// CHECK-DAG: %Named UserTypeGOOGLE "rwtexture2d:<Motion>"
// CHECK-DAG: %Samples UserTypeGOOGLE "texture2dms:<float4,8>"
// CHECK-DAG: %Lamps UserTypeGOOGLE "structuredbuffer:<scene::Lamp>"
// CHECK-DAG: %Frame UserTypeGOOGLE "cbuffer"
// CHECK-DAG: %Empty UserTypeGOOGLE "texture1d"
Texture3D Bare;
Texture1D<> Empty;
const Texture2D<TEXEL> Expanded[2];
RWTexture2D< Motion > Named;
Texture2DMS<float4, 8> Samples;
StructuredBuffer<scene::Lamp> Lamps;
cbuffer Frame { float Time; }
SamplerState Linear;
float Loose;

float main() : SV_Target { return Time + Loose; }
