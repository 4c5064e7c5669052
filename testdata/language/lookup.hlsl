// Which functions a call can see, and which of them it takes.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

namespace one {
int Which(int) { return 1; }
}
namespace two {
int Which(float2) { return 2; }
}
int Which() { return 3; }

void UsedNamespaces() {
  using namespace one;
  using namespace two;
  EXPECT(int3(Which(1), Which(float2(1, 2)), Which()), int3(1, 2, 3));
}

// A template sees what was declared before it, and what its arguments' namespaces hold.
int Seen(float) { return 1; }
template <typename T>
int Look(T value) { return Seen(value); }
int Seen(int) { return 2; }
struct Own {
  int unused;
};
int Seen(Own) { return 3; }

void LaterOverloads() { EXPECT(int3(Look(1), Seen(1), Look((Own)0)), int3(1, 2, 3)); }

float max(float, float) { return -1; }
float cross(float2, float2) { return -2; }
float fma(float, float, float) { return -3; }
struct Combined {
  float texel;
};
float tex2D(Combined combined, float2) { return combined.texel; }
namespace math {
float min(float, float) { return -4; }
float Least() { return min(1.0f, 2.0f); }
}  // namespace math
struct Range {
  float abs(float) { return -5; }
  float Width() { return abs(-1.0f); }
};

void Intrinsics() {
  EXPECT(max(In(1.0f), 2.0f), 2);
  EXPECT(cross(float2(1, 0), float2(0, 1)), -2);
  EXPECT(fma(1.0f, 2.0f, 3.0f), -3);
  EXPECT(float2(math::Least(), math::min(1.0f, 2.0f)), float2(1, -4));
  EXPECT(tex2D((Combined)6, float2(0, 0)), 6);
  Range range;
  EXPECT(range.Width(), -5);
}

[numthreads(1, 1, 1)]
void main() {
  UsedNamespaces();
  LaterOverloads();
  Intrinsics();
  FINISH;
}
