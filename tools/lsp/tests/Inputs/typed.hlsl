#include "typed.hlsli"
#define SCALE(v, by) ((v) * (by))
namespace fx { enum class Mode : uint { kOff, kOn = 1 << 2 }; }
// Lumière 😀
struct Lamp : Light {
  uint bits : 3;
  float Power(float at = 1) const { return colour.x / at; }
  Lamp operator+(Lamp other) { return other; }
};
template <typename T, int N = 2> struct Row {
  T items[N];
  T Sum() { T sum = 0; [unroll] for (int i = 0; i < N; ++i) sum += items[i]; return sum; }
};
template <typename T> T Twice(T x) { return x + x; }
[[vk::binding(1, 2)]] Texture2D<float4> sky : register(t0);
cbuffer Frame { Lamp lamp; row_major float4x4 view; };
static const float2 kSteps[] = { {0, 1}, {2.5, -3} };
#if MODE
typedef int Unused;
#endif
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Row<float> row = { uv.yx };
  switch ((uint)fx::Mode::kOn) { case 1: discard; default: break; }
  return sky.Sample(bilinear, SCALE(uv, kSteps[1])) * Twice(row.Sum()) + view._m01 * lamp.Power();
}
