[[vk::combinedImageSampler]] [[vk::binding(4)]] Texture2D Base;
[[vk::combinedImageSampler]] [[vk::binding(4)]] SamplerState BaseSampler;
Texture2D Layers[2];
SamplerState Linear;
RasterizerOrderedTexture2D<float> Depths;
cbuffer Frame { uint Layer; }
struct Push { float cutoff; };
[[vk::push_constant]] Push Constants;

struct Pixel {
  float4 position : SV_Position;
  float2 uv : UV;
};

float4 Tap(Texture2D image, float2 uv, int2 offset) { return image.Sample(Linear, uv, offset); }

float4 main(Pixel pixel) : SV_Target {
  float2 uv = EvaluateAttributeCentroid(pixel.uv);
  float4 sum = Base.Sample(BaseSampler, uv);
  for (int i = -1; i <= 1; ++i) sum += Tap(Layers[Layer], uv, int2(i, 0));
  Depths[uint2(pixel.position.xy)] += sum.a;
  if (sum.a < Constants.cutoff) discard;
  precise float4 result = lerp(sum, sum.wzyx, 0.25) * 3 + 1;
  return result;
}
