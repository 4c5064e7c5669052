// Vectors of more than four components give what their components give one by one.
// RUN: weft sim -T cs_6_9 -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -enable-16bit-types -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -enable-16bit-types -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -enable-16bit-types -fspv-extension=SPV_EXT_long_vector %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -enable-16bit-types -O0 -fspv-extension=SPV_EXT_long_vector %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_9 -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft -T cs_6_9 -enable-16bit-types -fspv-debug=vulkan-with-source %s -Fo %t.spv

#include <vector_utils>

#include "../intrinsics/expect.hlsli"

using Floats = vector<float, 7>;
using Ints = vector<int, 7>;
using Uints = vector<uint, 7>;

struct Holder {
  float before;
  Floats both[2];
  float after;
};

static Floats total = {1, 1, 1, 1, 1, 1, 1};
groupshared Holder shared_holder;

[noinline] Floats Twice(Floats v, inout Ints count) {
  count += 1;
  return v + v;
}

// `expression` of the vectors a, b and n, against that of their components.
#define EACH(expression)                                           \
  {                                                                \
    const Floats whole = expression;                               \
    for (int i = 0; i < 7; ++i) {                                  \
      const float parts[] = {a[i], b[i]};                          \
      const int number = n[i];                                     \
      {                                                            \
        const float a = parts[0], b = parts[1];                    \
        const int n = number;                                      \
        EXPECT_NEAR(whole[i], (float)(expression));                \
      }                                                            \
    }                                                              \
  }

void Elementwise(Floats a, Floats b, Ints n) {
  EACH(a * b - a / b + a % b + -a);
  EACH((n << 2) + (n >> 1) + (n & 5) + (n | 8) + (n ^ 3) + ~n + n / 2 + n % 3 + !n);
  EACH(select(and(a < b, n != 0), a, b) + or(a == b, n > 2));
  EACH(sin(a) + cos(a) + tan(a) + asin(a) + acos(a) + atan(a) + atan2(a, b));
  EACH(sinh(a) + cosh(a) + tanh(a) + degrees(a) + radians(b));
  EACH(exp(a) + exp2(a) + log(b) + log2(b) + log10(b) + pow(b, a) + sqrt(b) + rsqrt(b) + rcp(b));
  EACH(ceil(b) + floor(b) + round(b) + trunc(b) + frac(b) + fmod(b, a) + ldexp(a, b) + saturate(b));
  EACH(abs(a) + sign(a) + min(a, b) + max(a, b) + clamp(b, 1, 3) + mad(a, b, a) + lerp(a, b, a));
  EACH(step(a, 0.3) + smoothstep(0, 4, b) + isnan(a) + isinf(a) + isfinite(a));
  EACH(abs(n) + sign(n) + min(n, 2) + max(n, 2) + clamp(n, -1, 3) + mad(n, n, n));
  EACH(countbits(n) + (reversebits(n) >> 28 & 15) + (firstbithigh(n) & 63) + (firstbitlow(n) & 63));
  EACH(f16tof32(f32tof16(b)) + asfloat(asuint(a)) + (asint(b) >> 23));
}

void SeveralResults(Floats b) {
  Floats whole, exponent, sine, cosine;
  EXPECT(modf(b, whole) + whole, b);
  EXPECT(whole, trunc(b));
  EXPECT(frexp(b, exponent) * exp2(exponent), b);
  sincos(b, sine, cosine);
  EXPECT_NEAR(sine * sine + cosine * cosine, 1);

  const vector<double, 7> wide = b;
  Uints low, high;
  asuint(wide, low, high);
  EXPECT(asdouble(low, high), wide);
  EXPECT(fma(wide, wide, wide)[1], 3.75);
  EXPECT(asfloat16(asuint16((vector<half, 7>)b))[6], 3.25);
}

void Reductions(Floats b, Ints n) {
  EXPECT(dot(n, n), 9 + 1 + 0 + 1 + 4 + 25 + 81);
  EXPECT(dot(b, (Floats)2), 32);
  EXPECT(mul(n, n), 121);
  EXPECT(all(n), false);
  EXPECT(all(b), true);
  EXPECT(any(n == 9), true);
  EXPECT(any(n == 8), false);
}

void Shapes(Floats b, Ints n) {
  const float4 first = (float4)b;
  EXPECT(first, float4(0.5, 1.5, 2, 2.25));
  const vector<float, 12> joined = {first.xy, b, 7, float2(8, 9)};
  EXPECT(joined[8] + joined[11], 12.25);
  EXPECT((hlsl::slice<8, 2>(joined)), float2(3.25, 7));
  EXPECT(hlsl::slice<5>(n), (vector<int, 5>(-3, -1, 0, 1, 2)));
  const float3x4 rows = (float3x4)joined;
  EXPECT(rows[2], float4(3.25, 7, 8, 9));
  EXPECT((vector<float, 12>)rows, joined);
  int numbers[7] = (int[7])n;
  numbers[In(6)] = 4;
  EXPECT(((Ints)numbers)[6], 4);
  EXPECT(sizeof(Holder), 64);
}

void Places(Floats b) {
  Ints count = 0;
  for (int round = 0; round < In(3); ++round) total = Twice(total, count);
  EXPECT(total, 8);
  count[In(5)] += 10;
  count[1]++;
  EXPECT(count--, Ints(3, 4, 3, 3, 3, 13, 3));
  EXPECT(count[5], 12);
  EXPECT((b * 2)[In(6)], 6.5);

  const Holder holder = {1, b, total, 2};
  shared_holder = holder;
  shared_holder.both[In(1)][In(2)] = 5;
  precise const Floats sum = shared_holder.both[0] + shared_holder.both[1];
  EXPECT(sum[2] + sum[6] + shared_holder.after, 7 + 11.25 + 2);
  EXPECT(In(false) ? b : total, 8);

  vector<uint, 1024> longest = In(1);
  for (uint i = 0; i < 1024; i += 2) longest[i] = i;
  EXPECT(dot(longest, (vector<uint, 1024>)1), 511 * 512 + 512);
}

[numthreads(1, 1, 1)]
void main() {
  const Floats a = In(Floats(-0.75, -0.5, 0.125, 0.25, 0.5, 0.625, 0.75));
  const Floats b = In(Floats(0.5, 1.5, 2, 2.25, 3, 3.5, 3.25));
  const Ints n = In(Ints(-3, -1, 0, 1, 2, 5, 9));
  Elementwise(a, b, n);
  SeveralResults(b);
  Reductions(b, n);
  Shapes(b, n);
  Places(b);
  FINISH;
}
