// One mistake gives one error.
// RUN: %S/Inputs/verify.py %s

//---
struct Light { float3 color; }  // error: expected ';' after the type's definition, found 'cbuffer'
cbuffer Frame { Light sun; };
struct Fog { float depth; }  // error: expected ';' after the type's definition, found 'static'
static Fog Haze;
enum Mode { kOff }  // error: expected ';' after the type's definition, found 'Texture2D'
Texture2D<float> Depth;
struct Last {
  float a  // error: expected ';' after the declaration, found 'float'
  float b  // error: expected ';' after the declaration, found '}'
}  // error: expected ';' after the type's definition, found '['
[[vk::binding(0)]] SamplerState Smooth;

float Use(Last last) {
  float near = sun.color.r + Haze.depth  // error: expected ';' after the declaration, found 'float'
  float far = Depth.SampleLevel(Smooth, last.b, 0);
  near += far  // error: expected ';' after the expression, found 'return'
  return near + far  // error: expected ';' after 'return', found '}'
}
//---
#include "absent.hlsli"  // error: 'absent.hlsli' file not found
#if FROM_ABSENT(1)
#endif
Absent value;
