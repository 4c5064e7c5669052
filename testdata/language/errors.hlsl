// One run reports several errors, each at its place and in HLSL's words.
// RUN: not weft -T cs_6_0 %s 2>&1 | FileCheck %s --implicit-check-not=error:

#define TWICE(x) ((x) + missing)

struct Light { float3 colour; };
Texture2D Image;
float Scale;

float Shade(float3 normal, Light light) { return 0; }
template <typename T> T Third(T v) { return v.z; }

[numthreads(1, 1, 1)]
void main() {
  Light light;
  // CHECK: errors.hlsl:[[@LINE+3]]:9: error: no member named 'color' in 'Light'; did you mean 'colour'?
  // CHECK-NEXT: light.color = 1;
  // CHECK-NEXT: ^~~~~
  light.color = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} error: cannot convert 'float2' to 'float3'
  float3 wide = float2(1, 2);
  // CHECK: :[[@LINE+2]]:3: error: no matching function for the call 'Shade(float3, Texture2D<float4>)'
  // CHECK: note: not this one: argument 2 is 'Texture2D<float4>', and it takes 'Light'
  Shade(light.colour, Image);
  // CHECK: :[[@LINE+1]]:{{.*}} error: unknown name 'saturte'; did you mean 'saturate'?
  saturte(1.5);
  // CHECK: :[[@LINE+1]]:{{.*}} error: expected an expression, found ';'
  int broken = 1 + ;
  // CHECK: :[[@LINE+1]]:{{.*}} error: cannot assign to this: 'Scale' is a global that is not static
  Scale = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} error: the operands of '&&' must be scalars in HLSL 2021{{.*}}use and()
  bool3 both = light.colour && light.colour;
  // CHECK: :[[@LINE+1]]:{{.*}} error: too few values for 'float4': it takes 4, and has 3
  float4 few = float4(light.colour);
  // CHECK: :[[@LINE+2]]:{{.*}} error: unknown name 'missing'
  // CHECK: note: expanded from macro 'TWICE'
  TWICE(1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: unknown type 'uint16_t'; it needs -enable-16bit-types
  uint16_t small;
  // CHECK: error: 'z' is not a swizzle of 'float2'
  // CHECK: :[[@LINE+1]]:{{.*}} note: in the instantiation of 'Third<float2>'
  Third(float2(1, 2));
}
