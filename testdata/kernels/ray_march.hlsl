// Marches rays to a sphere and a box above a floor, and writes each one's distance and light.
// The first ray goes straight to the sphere, 4 away, and meets it facing the light.
//
// RUN: weft sim -T cs_6_0 %s --set Size=8 --expect Out=4,1 --tolerance=0.002
// RUN: weft sim -T cs_6_0 -O0 %s --set Size=8 --expect Out=4,1 --tolerance=0.002
// TIME: --groups=64,64,4 --set Size=512 --set 'Out=0*524288' --expect Out=_

RWStructuredBuffer<float2> Out;
cbuffer Constants { uint Size; }

struct Ray {
  float3 origin;
  float3 direction;

  float3 At(float distance) { return origin + direction * distance; }
};

float Box(float3 p, float3 extent) {
  const float3 outside = abs(p) - extent;
  return length(max(outside, 0)) + min(max(outside.x, max(outside.y, outside.z)), 0);
}

float Scene(float3 p) {
  const float sphere = length(p - float3(0, 0, 5)) - 1;
  return min(min(sphere, Box(p - float3(3, -1, 6), 0.8)), p.y + 2);
}

float3 Normal(float3 p) {
  const float2 step = float2(0.01, 0);
  return normalize(float3(Scene(p + step.xyy) - Scene(p - step.xyy),
                          Scene(p + step.yxy) - Scene(p - step.yxy),
                          Scene(p + step.yyx) - Scene(p - step.yyx)));
}

bool March(Ray ray, out float distance) {
  distance = 0;
  for (int i = 0; i < 96; ++i) {
    const float free = Scene(ray.At(distance));
    if (free < 0.001) return true;
    distance += free;
    if (distance > 50) break;
  }
  return false;
}

[numthreads(8, 8, 1)]
void main(uint3 pixel : SV_DispatchThreadID) {
  Ray ray;
  ray.origin = 0;
  ray.direction = normalize(float3(pixel.xy * float2(1, -1) / Size, 1));
  float distance;
  float light = 0;
  if (March(ray, distance)) light = saturate(-Normal(ray.At(distance)).z);
  Out[pixel.y * Size + pixel.x] = float2(distance, light);
}
