// From HLSL 202y on, an operator need not be a method.
// RUN: weft sim -T cs_6_6 -HV 202y %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -HV 202y -O0 %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

namespace units {
struct Length {
  float meters;
  float operator*(Length other) const { return meters * other.meters; }
};
Length operator*(float factor, Length length) { return (Length)(factor * length.meters); }
Length operator*(Length length, float factor) { return (Length)(factor * length.meters + 100); }
Length operator-(Length length) { return (Length)(-length.meters); }
void operator+=(inout Length sum, Length length) { sum.meters += length.meters; }
}  // namespace units

template <typename T>
struct Box { T value; };
template <typename T>
constexpr bool operator==(Box<T> a, Box<T> b) { return a.value == b.value; }

enum class Flags { kA = 1, kB = 2, kBoth = 3 };
constexpr Flags operator|(Flags a, Flags b) { return (Flags)((int)a | (int)b); }

[numthreads(1, 1, 1)]
void main() {
  units::Length side = {In(3.0)};
  EXPECT(side * side, 9);
  EXPECT((2 * side).meters, 6);
  EXPECT((side * 2).meters, 106);
  side += -(3 * side);
  EXPECT(side.meters, -6);
  static_assert((Box<int>)1 == (Box<int>)1);
  static_assert((Flags::kA | Flags::kB) == Flags::kBoth);
  FINISH;
}
