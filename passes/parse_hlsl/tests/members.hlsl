// Members, swizzles and subscripts.
// RUN: %S/Inputs/verify.py %s

struct Other { int a; };
struct Light {
  float3 colour;
  void Dim() {}
};
Texture2D Image;

//---
void Members(Light light, RayDesc ray, float2 v, float2x2 m) {
  light.color = 1;  // error: no member named 'color' in 'Light'; did you mean 'colour'?
  light.Dim = 1;  // error: 'Dim' is not a data member
  light.Dimm();  // error: no method named 'Dimm' in 'Light'; did you mean 'Dim'?
  light.Absent::a = 1;  // error: this is not a base of the object
  light.Other::a = 1;  // error: cannot convert 'Light' to 'Other' without a cast
  ray.Start = 1;  // error: no member named 'Start' in 'RayDesc'
  Image.width = 1;  // error: no member named 'width' in 'Texture2D<float4>'
  Image.Lod(0);  // error: no method named 'Lod' in 'Texture2D<float4>'; did you mean 'Load'?
  v.Length();  // error: no method named 'Length' in 'float2'
  v.z = 1;  // error: 'z' is not a swizzle of 'float2'
  v.xg = 1;  // error: 'xg' is not a swizzle of 'float2'
  v = v.xxxxx;  // error: 'xxxxx' is not a swizzle of 'float2'
  m._m02 = 1;  // error: '_m02' is not a swizzle of 'float2x2'
  m._13 = 1;  // error: '_13' is not a swizzle of 'float2x2'
}
//---
void Subscripts(Light light, float f, float2 v, float2x2 m, int a[2]) {
  light[0] = 1;  // error: 'Light' cannot be subscripted
  f[0] = 1;  // error: 'float' cannot be subscripted
  v[light] = 1;  // error: an index must be a number, not 'Light'
  v[2] = 1;  // error: the index 2 is outside 'float2'
  m[2] = 1;  // error: the index 2 is outside 'float2x2'
  a[2] = 1;  // error: the index 2 is outside 'int[2]'
}
//---
struct Later;
Later Make();
int Early() { return Make().a; }  // error: 'Later' is incomplete here
