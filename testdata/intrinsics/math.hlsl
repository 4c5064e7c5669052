// Arithmetic on each kind of type and shape.
// RUN: weft sim -T cs_6_2 -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_2 -enable-16bit-types -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_2 -enable-16bit-types -O0 %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

void Rounding() {
  const float4 x = In(float4(-1.5, -0.25, 0.5, 2.5));
  EXPECT(floor(x), float4(-2, -1, 0, 2));
  EXPECT(ceil(x), float4(-1, 0, 1, 3));
  EXPECT(trunc(x), float4(-1, 0, 0, 2));
  EXPECT(round(x), float4(-2, 0, 0, 2));
  EXPECT(frac(x), float4(0.5, 0.75, 0.5, 0.5));
  EXPECT(fmod(x, 1), float4(-0.5, -0.25, 0.5, 0.5));
  EXPECT(abs(x), float4(1.5, 0.25, 0.5, 2.5));
  EXPECT(sign(x), int4(-1, -1, 1, 1));
  EXPECT(saturate(x), float4(0, 0, 0.5, 1));
  EXPECT(step(0.5, x), float4(0, 0, 1, 1));
  float4 whole, exponent;
  EXPECT(modf(x, whole), float4(-0.5, -0.25, 0.5, 0.5));
  EXPECT(whole, float4(-1, 0, 0, 2));
  EXPECT(frexp(x, exponent), float4(-0.75, -0.5, 0.5, 0.625));
  EXPECT(exponent, float4(1, -1, 0, 2));
  EXPECT(ldexp(x, 2), float4(-6, -1, 2, 10));
}

void Functions() {
  const float half_way = In(0.5f);
  EXPECT_NEAR(float3(sin(half_way), cos(half_way), tan(half_way)), float3(0.4794, 0.8776, 0.5463));
  EXPECT_NEAR(float3(asin(half_way), acos(half_way), atan(half_way)), float3(0.5236, 1.0472, 0.4636));
  EXPECT_NEAR(float3(sinh(half_way), cosh(half_way), tanh(half_way)), float3(0.5211, 1.1276, 0.4621));
  EXPECT_NEAR(float3(log(half_way), log2(half_way), log10(half_way)), float3(-0.6931, -1, -0.3010));
  EXPECT_NEAR(float3(exp(half_way), exp2(half_way), pow(9, half_way)), float3(1.6487, 1.4142, 3));
  EXPECT_NEAR(float3(sqrt(half_way), rsqrt(half_way), rcp(half_way)), float3(0.7071, 1.4142, 2));
  EXPECT_NEAR(float3(atan2(half_way, -1), degrees(half_way), radians(half_way)), float3(2.6779, 28.6479, 0.0087));
  EXPECT_NEAR(float3(lerp(2, 6, half_way), smoothstep(0, 2, half_way), mad(half_way, 4, 1)), float3(4, 0.15625, 3));
  float sine, cosine;
  sincos(half_way, sine, cosine);
  EXPECT_NEAR(float2(sine, cosine), float2(0.4794, 0.8776));
}

void NotANumber() {
  const float4 x = asfloat(In(uint4(0x7fc00000, 0x7f800000, 1, 0x3f800000)));
  EXPECT(isnan(x), bool4(1, 0, 0, 0));
  EXPECT(isinf(x), bool4(0, 1, 0, 0));
  EXPECT(isfinite(x), bool4(0, 0, 1, 1));
  EXPECT(isnormal(x), bool4(0, 0, 0, 1));
  EXPECT(float4(min(x.x, 2), max(3, x.x), saturate(x.x), clamp(x.x, 4, 5)), float4(2, 3, 0, 4));
}

void Geometry() {
  const float3 v = In(float3(1, 2, 2));
  EXPECT_NEAR(float2(length(v), distance(v, float3(1, 5, 6))), float2(3, 5));
  EXPECT_NEAR(normalize(v), v / 3);
  EXPECT(cross(v, float3(0, 0, 1)), float3(2, -1, 0));
  EXPECT(reflect(v, float3(0, 1, 0)), float3(1, -2, 2));
  EXPECT_NEAR(refract(In(float2(0.6, -0.8)), float2(0, 1), 0.5), float2(0.3, -0.9539));
  EXPECT(faceforward(v, v, v), -v);
  EXPECT(dst(In(float4(9, 2, 3, 9)), float4(9, 4, 9, 5)), float4(1, 8, 3, 5));
  EXPECT(lit(In(-1.0f), 2, 3), float4(1, 0, 0, 1));
  EXPECT(D3DCOLORtoUBYTE4(In(float4(1, 2, 3, 255)) / 255), int4(3, 2, 1, 255));
}

// The arguments meet in one type and one shape.
void Mixtures() {
  EXPECT(max(In(-1), 1u), 0xffffffff);
  EXPECT(max(In(-1), 1), 1);
  EXPECT(min(In(int2(1, 5)), 2.5), float2(1, 2.5));
  EXPECT(sqrt(In(16)), 4.0);
  EXPECT(max(1, 5000000000), 5000000000ll);
  EXPECT(firstbithigh(0x80000000), 31);
  EXPECT(clamp(In(int16_t3(-9, 0, 9)), -2, 3), int16_t3(-2, 0, 3));
  EXPECT(abs(In(-5000000000ll)), 5000000000ll);
  EXPECT(sign(In(int16_t3(-9, 0, 9))), int3(-1, 0, 1));
  EXPECT(sign(In(uint2(0, 0x80000000))), int2(0, 1));
  EXPECT(mad(In(uint2(2, 3)), 4, 1), uint2(9, 13));
  EXPECT(fma(In(2.0l), 3.0l, 0.5l), 6.5l);
  EXPECT(floor(In(half2x2(0.5, 1.5, -0.5, 3))), half2x2(0, 1, -1, 3));
  EXPECT(sizeof(max(In(half2(1, 2)), 0.5)), 4);
}

struct Pair {
  int a;
  float b;
};

void Logic() {
  const bool2x2 m = In(bool2x2(true, true, false, true));
  EXPECT(bool4(all(m), any(m), all(m[0]), any(In(float2(0, -0.0)))), bool4(0, 1, 1, 0));
  EXPECT(and(m[0], m[1]), bool2(0, 1));
  EXPECT(or(m[1], false), bool2(0, 1));
  EXPECT(select(m, 7, int2x2(1, 2, 3, 4)), int2x2(7, 7, 3, 7));
  EXPECT(select(m[1].x, float2(1, 2), 3), float2(3, 3));
  const Pair first = {1, 2}, second = {3, 4};
  EXPECT(select(m[1].x, first, second).b, 4);
}

[numthreads(1, 1, 1)]
void main() {
  Rounding();
  Functions();
  NotANumber();
  Geometry();
  Mixtures();
  Logic();
  FINISH;
}
