// What most shaders have in them. order.py compiles this to see which of weft's functions run.

#define LIGHTS 3
#if defined(LIGHTS) && LIGHTS > 2
#define ATTENUATE(d) (1.0 / (1.0 + (d) * (d)))
#endif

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
