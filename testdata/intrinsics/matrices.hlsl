// Products of every pair of shapes, on floats, which have matrix instructions, and on integers.
// RUN: weft sim -T cs_6_0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_0 -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_0 -O0 %s --set Failed=-1 --expect Failed=0

#include "expect.hlsli"

template <typename T>
void Products() {
  const matrix<T, 2, 3> wide = In(matrix<T, 2, 3>(1, 2, 3, 4, 5, 6));
  const matrix<T, 3, 2> tall = transpose(wide);
  const vector<T, 3> v = In(vector<T, 3>(1, 0, 2));
  const matrix<T, 3, 1> column = matrix<T, 3, 1>(v);
  const matrix<T, 1, 3> row = transpose(column);
  EXPECT(tall, int3x2(1, 4, 2, 5, 3, 6));
  EXPECT(mul(v.z, v), int3(2, 0, 4));
  EXPECT(mul(wide, v.z), int2x3(2, 4, 6, 8, 10, 12));
  EXPECT(mul(v, v), 5);
  EXPECT(dot(v, wide[1]), 16);
  EXPECT(mul(wide, v), int2(7, 16));
  EXPECT(mul(v, tall), int2(7, 16));
  EXPECT(mul(wide, tall), int2x2(14, 32, 32, 77));
  EXPECT(mul(wide, column), int2x1(7, 16));
  EXPECT(mul(row, tall), int1x2(7, 16));
  EXPECT(mul(row, column), 5);
  EXPECT(mul(column, row), int3x3(1, 0, 2, 0, 0, 0, 2, 0, 4));
}

[numthreads(1, 1, 1)]
void main() {
  Products<float>();
  Products<int>();
  // The longer side is cut to the shorter.
  EXPECT(mul(In(float2x2(1, 2, 3, 4)), float3(1, 1, 100)), float2(3, 7));
  EXPECT_NEAR(determinant(In(float3x3(2, 0, 1, 1, 3, 0, 0, 1, 4))), 25);
  EXPECT(determinant(In(float1x1(3))), 3);
  FINISH;
}
