// Each function deals with its special cases, brings the argument near zero, and sums Taylor's
// series there in wide numbers. That is slower than a C library's tables, and easy to check.

#include "pipeline/maths/maths.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "pipeline/maths/wide.h"

namespace weft::maths {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int kDigits = std::numeric_limits<double>::digits;

constexpr Wide kLn2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide kLn10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr Wide kHalfPi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// Below this, x^3 is lost beside x, so an odd function with slope 1 gives x.
constexpr double kTiny = 0x1p-28;
// Above this, 1 is lost beside x^2.
constexpr double kHuge = 0x1p60;
// e to this overflows, and to its negative underflows.
constexpr double kExpLimit = 800;
constexpr double kErfSeriesLimit = 3;

// e^x for a moderate x, times two to the power.
Wide WideExp(Wide x, int power = 0) {
  const double doublings = std::nearbyint(x.high / kLn2.high);
  const Wide rest = x - kLn2 * doublings;
  Wide sum = 1;
  for (int n = 22; n > 0; --n) sum = sum * rest / n + 1;
  return Scale(sum, static_cast<int>(doublings) + power);
}

// e^(x * factor), for any x and a moderate factor other than zero.
double ExpOfProduct(double x, Wide factor) {
  const double estimate = x * factor.high;
  if (std::isnan(estimate)) return kNan;
  if (std::abs(estimate) > kExpLimit) return estimate > 0 ? kInfinity : 0;
  return WideExp(factor * x).high;
}

// x * (1 + z/3 + z^2/5 + ...) for |x| < 0.2: atanh if z is x^2, and atan if it is -x^2.
Wide OddSeries(Wide x, Wide z) {
  Wide sum = 0;
  for (int n = 43; n > 0; n -= 2) sum = sum * z + Wide(1) / n;
  return sum * x;
}

// For a finite x above zero.
Wide WideLog(Wide x) {
  int power = 0;
  if (std::frexp(x.high, &power) < std::numbers::sqrt2 / 2) --power;
  const Wide near_one = Scale(x, -power);
  const Wide ratio = (near_one - 1) / (near_one + 1);
  return OddSeries(ratio, ratio * ratio) * 2 + kLn2 * power;
}

double Logarithm(double x, Wide log_of_base) {
  if (x == 0) return -kInfinity;
  if (x == kInfinity) return x;
  return x > 0 ? (WideLog(x) / log_of_base).high : kNan;
}

// The first bits of 2/pi, least significant word first: enough for the largest double.
constexpr unsigned kTwoOverPiBits = 1280;
constexpr std::array<uint64_t, kTwoOverPiBits / 64> kTwoOverPi = {
    0xF0CFBC209AF4361D, 0x56033046FC7B6BAB, 0x6BFB5FB11F8D5D08, 0x3D0739F78A5292EA,
    0x7527BAC7EBE5F17B, 0x4F463F669E5FEA2D, 0x6D367ECF27CB09B7, 0xEF2F118B5A0A6D1F,
    0x1FF897FFDE05980F, 0x9C845F8BBDF9283B, 0x3991D639835339F4, 0xE99C7026B45F7E41,
    0xE88235F52EBB4484, 0xFE1DEB1CB129A73E, 0x06492EEA09D1921C, 0xB7246E3A424DD2E0,
    0xFE5163ABDEBBC561, 0xDB6295993C439041, 0xFC2757D1F534DDC0, 0xA2F9836E4E441529,
};

// quarter_turns * pi/2 + rest, where |rest| <= pi/4.
struct Angle {
  unsigned quarter_turns;
  Wide rest;
};

// For a finite x that is not negative. It multiplies in integers, as Payne and Hanek do.
Angle Reduce(double x) {
  if (x <= kHalfPi.high / 2) return {0, x};
  // No double is nearer than 2^-62 to a multiple of pi/2.
  constexpr unsigned kFractionBits = 192;
  constexpr unsigned kPieceBits = 32;
  int power = 0;
  const auto digits = static_cast<uint64_t>(std::ldexp(std::frexp(x, &power), kDigits));
  const llvm::APInt product = llvm::APInt(kTwoOverPiBits + 64, kTwoOverPi) * digits;
  const unsigned point = kTwoOverPiBits + kDigits - power;
  const llvm::APInt fraction = product.extractBits(kFractionBits, point - kFractionBits);
  const bool rounds_up = fraction.isNegative();
  const llvm::APInt distance = fraction.abs();
  Wide rest = 0;
  for (unsigned bit = 0; bit < kFractionBits; bit += kPieceBits) {
    const auto piece = static_cast<double>(distance.extractBitsAsZExtValue(kPieceBits, bit));
    rest = Scale(rest + piece, -static_cast<int>(kPieceBits));
  }
  return {static_cast<unsigned>(product.extractBitsAsZExtValue(2, point)) + rounds_up,
          (rounds_up ? -rest : rest) * kHalfPi};
}

Wide Sine(Angle angle) {
  const bool is_cosine = (angle.quarter_turns & 1) != 0;
  const Wide square = angle.rest * angle.rest;
  Wide sum = 1;
  for (int n = is_cosine ? 28 : 27; n > 1; n -= 2) sum = Wide(1) - sum * square / (n * (n - 1));
  if (!is_cosine) sum = sum * angle.rest;
  return (angle.quarter_turns & 2) != 0 ? -sum : sum;
}

Wide Cosine(Angle angle) { return Sine({angle.quarter_turns + 1, angle.rest}); }

// The angle of a point near the unit circle, for a y that is not negative.
Wide AngleOf(Wide y, Wide x) {
  if (x.high < 0) return kHalfPi * 2 - AngleOf(y, -x);
  if (y.high > x.high) return kHalfPi - AngleOf(x, y);
  Wide tangent = y / x;
  for (int i = 0; i < 2; ++i) tangent = tangent / (Sqrt(tangent * tangent + 1) + 1);  // of half
  return OddSeries(tangent, -(tangent * tangent)) * 4;
}

// The other coordinate of a point on the unit circle.
Wide Complement(double x) { return Sqrt(ExactSum(1, -x) * ExactSum(1, x)); }

// (e^x + sign * e^-x) / 2, for an x that is not negative.
double Hyperbolic(double x, double sign) {
  if (x > kExpLimit) return kInfinity;
  const Wide half = WideExp(x, -1);
  return half.high > kHuge ? half.high : (half + Wide(sign / 4) / half).high;
}

// ln(x + sqrt(x^2 + sign)), for a finite x that is not negative.
double InverseHyperbolic(double x, double sign) {
  if (x > kHuge) return (WideLog(x) + kLn2).high;
  return WideLog(Sqrt(ExactProduct(x, x) + sign) + x).high;
}

// erf(x) / x, by a series of positive terms, for |x| up to kErfSeriesLimit.
Wide ErfSlope(double x) {
  const Wide square = ExactProduct(x, x);
  Wide sum = 1;
  for (int n = 141; n > 1; n -= 2) sum = sum * square * 2 / n + 1;
  return sum * WideExp(-square, 1) / Sqrt(kHalfPi * 2);
}

// For an x that is not negative. Far from zero it is Laplace's continued fraction.
Wide WideErfc(double x) {
  if (x <= kErfSeriesLimit) return Wide(1) - ErfSlope(x) * x;
  if (x * x > kExpLimit) return 0;
  Wide fraction = x;
  for (int n = 80; n > 0; --n) fraction = Wide(n / 2.0) / fraction + x;
  return WideExp(-ExactProduct(x, x) - WideLog(fraction * Sqrt(kHalfPi * 2)));
}

// ln |gamma(x)|, for an x below kHuge that is no pole. Stirling's series needs a large argument.
Wide WideLogGamma(double x) {
  if (x < -1) {
    const Wide sine = Sine({0, kHalfPi * (2 * std::abs(x - std::nearbyint(x)))});
    return WideLog(kHalfPi * 2 / (sine * -x)) - WideLogGamma(-x);
  }
  Wide z = ExactSum(x, 1);
  Wide product = 1;
  for (; z.high < 40; z = z + 1) product = product * z;
  constexpr std::pair<double, double> kTerms[] = {{1, 156},  {-691, 360360}, {1, 1188}, {-1, 1680},
                                                  {1, 1260}, {-1, 360},      {1, 12}};
  Wide sum = 0;
  for (const auto& [above, below] : kTerms) sum = sum / (z * z) + Wide(above) / below;
  return (z - 0.5) * WideLog(z) - z + WideLog(kHalfPi * 4) / 2 + sum / z - WideLog(product) -
         WideLog(std::abs(x));
}

bool IsPoleOfGamma(double x) { return x <= 0 && x == std::trunc(x); }

bool IsOwnImage(double x) { return std::isnan(x) || std::abs(x) < kTiny; }

}  // namespace

double Exp(double x) { return ExpOfProduct(x, 1); }
double Exp2(double x) { return ExpOfProduct(x, kLn2); }
double Exp10(double x) { return ExpOfProduct(x, kLn10); }

double Expm1(double x) {
  if (x == 0) return x;
  if (std::abs(x) < kTiny) return x + x * x * (0.5 + x / 6);
  return std::abs(x) < 100 ? (WideExp(x) - 1).high : Exp(x) - 1;
}

double Log(double x) { return Logarithm(x, 1); }
double Log2(double x) { return Logarithm(x, kLn2); }
double Log10(double x) { return Logarithm(x, kLn10); }

double Log1p(double x) {
  if (std::abs(x) < kTiny) return x - x * x * (0.5 - x / 3);
  return x > -1 && x < kInfinity ? WideLog(ExactSum(1, x)).high : Log(1 + x);
}

double Pow(double x, double y) {
  if (y == 0 || x == 1) return 1;
  if (std::isnan(x) || std::isnan(y)) return kNan;
  if (x < 0 && std::isfinite(x) && y != std::trunc(y)) return kNan;
  const bool is_odd = std::isfinite(y) && std::abs(std::fmod(y, 2)) == 1;
  const double base = std::abs(x);
  const double size = base == 1                       ? 1
                      : base == 0 || std::isinf(base) ? ((base > 1) == (y > 0) ? kInfinity : 0)
                                                      : ExpOfProduct(y, WideLog(base));
  return is_odd ? std::copysign(size, x) : size;
}

double Cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  return std::copysign(WideExp(WideLog(std::abs(x)) / 3).high, x);
}

double Hypot(double x, double y) {
  if (std::isinf(x) || std::isinf(y)) return kInfinity;
  if (std::isnan(x) || std::isnan(y)) return kNan;
  int power = 0;
  std::frexp(std::max(std::abs(x), std::abs(y)), &power);
  const Wide a = Scale(x, -power);
  const Wide b = Scale(y, -power);
  return Scale(Sqrt(a * a + b * b), power).high;
}

double Sin(double x) {
  if (IsOwnImage(x)) return x;
  return std::isinf(x) ? kNan : std::copysign(1, x) * Sine(Reduce(std::abs(x))).high;
}

double Cos(double x) { return std::isfinite(x) ? Cosine(Reduce(std::abs(x))).high : kNan; }

double Tan(double x) {
  if (IsOwnImage(x)) return x;
  if (std::isinf(x)) return kNan;
  const Angle angle = Reduce(std::abs(x));
  return std::copysign(1, x) * (Sine(angle) / Cosine(angle)).high;
}

double Asin(double x) {
  if (IsOwnImage(x)) return x;
  return std::abs(x) <= 1 ? std::copysign(AngleOf(std::abs(x), Complement(x)).high, x) : kNan;
}

double Acos(double x) { return std::abs(x) <= 1 ? AngleOf(Complement(x), x).high : kNan; }
double Atan(double x) { return Atan2(x, 1); }

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  if (std::isinf(x) || std::isinf(y)) {
    return Atan2(std::copysign(std::isinf(y) ? 1 : 0, y), std::copysign(std::isinf(x) ? 1 : 0, x));
  }
  if (y == 0) return std::copysign(std::signbit(x) ? 2 * kHalfPi.high : 0, y);
  if (x > 0 && std::abs(y / x) < 1 / kHuge) return y / x;
  int power = 0;
  std::frexp(std::max(std::abs(x), std::abs(y)), &power);
  return std::copysign(AngleOf(Scale(std::abs(y), -power), Scale(x, -power)).high, y);
}

double Sinh(double x) { return IsOwnImage(x) ? x : std::copysign(Hyperbolic(std::abs(x), -1), x); }
double Cosh(double x) { return std::isnan(x) ? x : Hyperbolic(std::abs(x), 1); }

double Tanh(double x) {
  if (IsOwnImage(x)) return x;
  const Wide square = WideExp(2 * std::min(std::abs(x), 100.0));
  return std::copysign(((square - 1) / (square + 1)).high, x);
}

double Asinh(double x) {
  if (IsOwnImage(x) || std::isinf(x)) return x;
  return std::copysign(InverseHyperbolic(std::abs(x), 1), x);
}

double Acosh(double x) {
  if (x == kInfinity) return x;
  return x >= 1 ? InverseHyperbolic(x, -1) : kNan;
}

double Atanh(double x) {
  if (IsOwnImage(x)) return x;
  if (std::abs(x) >= 1) return std::abs(x) == 1 ? x * kInfinity : kNan;
  return WideLog(ExactSum(1, x) / ExactSum(1, -x)).high / 2;
}

double Erf(double x) {
  if (x == 0 || std::isnan(x)) return x;
  if (std::abs(x) > kErfSeriesLimit)
    return std::copysign((Wide(1) - WideErfc(std::abs(x))).high, x);
  // The low half of a tiny product would be lost among the denormals.
  return Scale(ErfSlope(x) * (x * kHuge * kHuge), -2 * std::ilogb(kHuge)).high;
}

double Erfc(double x) {
  if (std::isnan(x)) return x;
  return (x < 0 ? Wide(2) - WideErfc(-x) : WideErfc(x)).high;
}

double Gamma(double x) {
  if (x == 0) return 1 / x;
  if (std::isnan(x) || IsPoleOfGamma(x)) return kNan;
  const double size = x < kHuge ? ExpOfProduct(1, WideLogGamma(x)) : kInfinity;
  return x < 0 && std::fmod(std::floor(x), 2) != 0 ? -size : size;
}

double LogGamma(double x) {
  if (std::isnan(x)) return x;
  if (x == kInfinity || IsPoleOfGamma(x)) return kInfinity;
  if (x == 1 || x == 2) return 0;
  if (x < kHuge) return WideLogGamma(x).high;
  const Wide log = WideLog(x);
  return Scale((log - 1) * (x / kHuge) - log / (2 * kHuge), std::ilogb(kHuge)).high;
}

double Fma(double x, double y, double z) {
  llvm::APFloat result(x);
  result.fusedMultiplyAdd(llvm::APFloat(y), llvm::APFloat(z), llvm::APFloat::rmNearestTiesToEven);
  return result.convertToDouble();
}

}  // namespace weft::maths
