// Numbers of about 106 bits, each the sum of two doubles (Dekker, "A floating-point technique for
// extending the available precision", 1971). Operands must be finite, and factors below 2^995.

#ifndef PIPELINE_MATHS_WIDE_H_
#define PIPELINE_MATHS_WIDE_H_

#include <cmath>

// The algorithms count on each operation being rounded.
#pragma STDC FP_CONTRACT OFF

namespace weft::maths {

struct Wide {
  // NOLINTNEXTLINE(google-explicit-constructor): a double is a Wide, as a float is a double.
  constexpr Wide(double high, double low = 0) : high(high), low(low) {}

  double high;  // the nearest double
  double low;
};

inline Wide ExactSum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// Into halves of 26 bits, whose products are exact.
inline Wide Split(double a) {
  const double shifted = a * (0x1p27 + 1);
  const double high = shifted - (shifted - a);
  return {high, a - high};
}

inline Wide ExactProduct(double a, double b) {
  const Wide x = Split(a);
  const Wide y = Split(b);
  const double product = a * b;
  return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

inline Wide operator-(Wide a) { return {-a.high, -a.low}; }

inline Wide operator+(Wide a, Wide b) {
  const Wide highs = ExactSum(a.high, b.high);
  const Wide lows = ExactSum(a.low, b.low);
  const Wide sum = ExactSum(highs.high, highs.low + lows.high);
  return ExactSum(sum.high, sum.low + lows.low);
}

inline Wide operator-(Wide a, Wide b) { return a + -b; }

inline Wide operator*(Wide a, Wide b) {
  const Wide product = ExactProduct(a.high, b.high);
  return ExactSum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

inline Wide operator/(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  return ExactSum(quotient, (a - b * quotient).high / b.high);
}

inline Wide Sqrt(Wide a) {
  const double root = std::sqrt(a.high);
  return root == 0 ? root : ExactSum(root, (a - ExactProduct(root, root)).high / (2 * root));
}

// Times two to the power.
inline Wide Scale(Wide a, int power) {
  return {std::ldexp(a.high, power), std::ldexp(a.low, power)};
}

}  // namespace weft::maths

#endif  // PIPELINE_MATHS_WIDE_H_
