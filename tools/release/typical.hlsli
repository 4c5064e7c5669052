// What most shaders and their engines' headers have in them. order.py compiles this to see which of
// weft's functions run, and train.py to count their branches.

#define LIGHTS 3
#if defined(LIGHTS) && LIGHTS > 2
#define ATTENUATE(d) (1.0 / (1.0 + (d) * (d)))
#endif

#define real min16float
#define real3 min16float3
#define CONCAT(a, b) a##b
#define SLOT(kind, number) register(CONCAT(kind, number))
#define PI 3.14159265358979
#define TEXTURE(index) textures[max(0, index)]

#ifdef __cplusplus
// The engine reads this header too.
struct alignas(16) Constants {
  float4x4 matrices[4];
  inline void Reset() { *this = {}; }
};
#elif __SHADER_TARGET_MINOR >= 0
static const uint kCascades = 4;
static const uint kFlagShadow = 1u << 0u;
static const uint kFlagFog = 1u << 1u;
static const uint kTileMask = (1u << kCascades) - 1;
#endif  // __cplusplus

enum Blending { kOpaque, kAdditive, kMultiplied };

/* Points of a spiral, for filters. */
static const float2 kSpiral[] = {
    float2(0.1767767f, 0.0000000f),  float2(-0.2257722f, 0.2068258f),
    float2(0.0345581f, -0.3937712f), float2(0.2845712f, 0.3711728f),
    float2(-0.5222232f, -0.0923739f), float2(0.4946954f, -0.3146847f),
    float2(-0.1654659f, 0.6155250f), float2(-0.3155615f, -0.6075944f),
};
static const uint kOrder[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

template <typename T>
T Square(T x) {
  return x * x;
}

// Two halves in a word, the first in the low bits.
inline uint PackHalves(float2 value) { return f32tof16(value.x) | (f32tof16(value.y) << 16u); }
inline uint PackHalves(float x, float y) { return PackHalves(float2(x, y)); }
inline real3 UnpackColour(in uint2 words) {
  real3 colour;
  colour.x = (real)f16tof32(words.x);
  colour.y = (real)f16tof32(words.x >> 16u);
  colour.z = (real)f16tof32(words.y & 0xFFFF);
  return colour;
}

struct Material {
  uint2 packed_colour;
  uint flags;
  int albedo_index;
  float4 uv_transform;
  float4x4 world;

  real3 Colour() { return UnpackColour(packed_colour); }
  real Roughness() { return (real)f16tof32(packed_colour.y >> 16u); }
  bool CastsShadow() { return flags & kFlagShadow; }
  bool HasFog() { return (flags & kFlagFog) != 0; }
  float2 Transform(in float2 uv) { return mad(uv, uv_transform.xy, uv_transform.zw); }
  void Reset() {
    packed_colour = 0;
    flags = 0;
    albedo_index = -1;
  }
};

[[vk::binding(0, 2)]] Texture2D<float4> textures[];
[[vk::binding(0, 2)]] Texture3D<real> volumes[];
[[vk::binding(0, 3)]] ByteAddressBuffer buffers[];
[[vk::binding(0, 3)]] StructuredBuffer<Material> materials[];
[[vk::binding(0, 4)]] RWBuffer<uint> counters[];
SamplerState point_sampler : SLOT(s, 100);
SamplerComparisonState depth_sampler : register(s101);

// The share of light that a surface reflects at this angle.
real3 Fresnel(const real3 base, real cosine) {
  const real rest = saturate(1 - cosine);
  return base + (1.0 - base) * Square(Square(rest)) * rest;
}

float2 ToOctahedron(in float3 direction) {
  float2 flat = direction.xy * rcp(abs(direction.x) + abs(direction.y) + abs(direction.z));
  const float2 signs = float2(flat.x >= 0.0f ? 1.0f : -1.0f, flat.y >= 0.0f ? 1.0f : -1.0f);
  return (direction.z <= 0) ? (1.0f - abs(flat.yx)) * signs : flat;
}

float3x3 BasisOf(float3 normal) {
  // Any axis that is not nearly the normal will do.
  const float3 axis = abs(normal.x) > 0.99 ? float3(0, 0, 1) : float3(1, 0, 0);
  const float3 tangent = normalize(cross(normal, axis));
  return float3x3(tangent, cross(normal, tangent), normal);
}

bool HitSphere(float3 origin, float3 direction, float4 sphere, out float distance) {
  const float3 offset = origin - sphere.xyz;
  const float b = dot(offset, direction);
  const float h = b * b - dot(offset, offset) + Square(sphere.w);
  distance = -b - sqrt(max(h, 0));
  if (h < 0) {
    return false;
  } else if (distance < 0) {
    distance += 2 * sqrt(h);
  }
  return distance >= 0;
}

real Shadow(Material material, float3 position, uint2 pixel) {
  if (!material.CastsShadow()) return 1;
  float4 place = mul(material.world, float4(position, 1));
  place.xyz /= place.w;
  const float angle = kOrder[pixel.x % 4][pixel.y % 4] * (2 * PI / 16);
  const float2x2 turn = float2x2(cos(angle), -sin(angle), sin(angle), cos(angle));
  real sum = 0;
  [loop] for (uint tap = 0; tap < 8; ++tap) {
    const float2 uv = material.Transform(place.xy) + mul(kSpiral[tap], turn) * 0.01f;
    sum += (real)TEXTURE(material.albedo_index).SampleCmpLevelZero(depth_sampler, uv, place.z);
  }
  return sum / 8;
}

struct Light {
  float4 position;
  float3 colour;
  float radius;
};

cbuffer Frame : register(b0) {
  float4x4 model;
  float4x4 view_projection;
  Light lights[LIGHTS];
  int mode;
};

struct Push {
  float2 offset;
  uint count;
};
[[vk::push_constant]] Push push;
[[vk::constant_id(0)]] const int kTaps = 4;

Texture2D albedo : register(t1);
TextureCube sky : register(t2, space1);
SamplerState linear_sampler : register(s3);
RWStructuredBuffer<Light> particles : register(u4);
RWTexture2D<float4> picture : register(u5);
static const float kWeights[3] = {0.5, 0.25, 0.125};
groupshared float4 tile[64];

struct Varyings {
  float4 position : SV_Position;
  [[vk::location(0)]] float3 normal : NORMAL;
  [[vk::location(1)]] float2 uv : TEXCOORD0;
};

float3 Shade(Light light, float3 position, inout float3 normal) {
  normal = normalize(normal);
  const float3 toward = light.position.xyz - position;
  if (length(toward) > light.radius) return 0;
  const float shine = pow(max(dot(reflect(-toward, normal), normal), 0.0), 16.0);
  return lerp(light.colour, shine.xxx, saturate(shine)) * ATTENUATE(length(toward));
}

Varyings Vertex(float3 position : POSITION, float3 normal : NORMAL, uint index : SV_VertexID) {
  Varyings result = (Varyings)0;
  result.position = mul(view_projection, mul(model, float4(position, 1.0)));
  result.normal = mul((float3x3)model, normal);
  result.uv = float2((index << 1) & 2, index & 2) + push.offset;
  return result;
}

float4 Pixel(Varyings input) : SV_Target {
  float4 colour = albedo.Sample(linear_sampler, input.uv);
  if (colour.a < 0.5 || mode < 0) discard;
  const Material material = materials[mode][push.count];
  colour.rgb *= Fresnel(material.Colour(), Shadow(material, input.normal, input.position.xy));
  [unroll] for (int i = 0; i < LIGHTS; ++i) {
    colour.rgb += kWeights[i] * Shade(lights[i], input.position.xyz, input.normal);
  }
  switch (mode) {
    case 1:
      colour *= sky.SampleLevel(linear_sampler, cross(input.normal, colour.bgr), 0);
      break;
    default:
      colour.a = mode > 2 ? sin(colour.r) : clamp(colour.g / 2, 0, 1);
  }
  return colour;
}

[numthreads(64, 1, 1)] void Compute(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  if (id.x >= push.count) return;
  int2 size;
  albedo.GetDimensions(size.x, size.y);
  float taps[4];
  for (int i = 0; i < kTaps; i++) taps[i % 4] = albedo[int2(id.xy) + i].r / size.x;
  tile[lane] = particles[id.x].position * taps[mode];
  GroupMemoryBarrierWithGroupSync();
  particles[id.x].radius -= WaveActiveSum(tile[lane ^ 1].w);
  picture[id.xy] = sqrt(tile[0]);
}
