// The headers that are part of weft, but for those of cooperative matrices.
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"
#include <enable_if>
#include <type_traits>
#include <vector_utils>
#include <vk/opcode_selector.h>

using namespace hlsl;
using vk::util::ArithmeticSelector;
using vk::util::ConversionSelector;

template <typename T>
typename enable_if<is_vector<T>::value, int>::type Rank(T value) { return 1; }
template <typename T>
typename enable_if<!is_vector<T>::value, int>::type Rank(T value) { return 0; }

[numthreads(1, 1, 1)]
void main() {
  EXPECT(int2(Rank(1.0f), Rank(float1(1))), int2(0, 1));
  EXPECT((is_same<strip_vector_type<uint3>::type, uint>::value), true);
  EXPECT(bool3(is_arithmetic<half>::value, is_arithmetic<bool>::value, is_arithmetic<int2>::value),
         bool3(true, false, false));
  EXPECT(bool2(is_arithmetic_vector<int2>::value, is_arithmetic_vector<bool2>::value),
         bool2(true, false));
  EXPECT(bool2(is_signed<float>::value, is_signed<uint16_t>::value), bool2(true, false));

  const int4 v = In(int4(1, 2, 3, 4));
  EXPECT((slice<1, 2>(v)), int2(2, 3));
  EXPECT(slice<3>(v), int3(1, 2, 3));

  EXPECT(ArithmeticSelector<int>::Div(ArithmeticSelector<int>::Negate(v.w), v.y), -2);
  EXPECT(ArithmeticSelector<uint>::Div(In(~0u), 2u), 0x7fffffff);
  EXPECT(ArithmeticSelector<float>::Sub(ArithmeticSelector<float>::Mul(In(1.5f), 4.0f), 1.0f), 5);
  EXPECT((ConversionSelector<int, float>::Convert<float>(-v.x)), -1);
  EXPECT((ConversionSelector<float, uint>::Convert<uint>(In(2.5f))), 2);
  EXPECT((ConversionSelector<int, int64_t>::Convert<int64_t>(-v.y)), -2);
  EXPECT((ConversionSelector<float, half>::Convert<half>(In(0.5f))), 0.5);
  FINISH;
}
