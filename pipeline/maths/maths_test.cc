#include "pipeline/maths/maths.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace weft::maths {
namespace {

// The right sides were worked out with 500 decimal digits.
TEST(Maths, GivesTheNearestDouble) {
  EXPECT_EQ(Sin(1), 0.8414709848078965);
  EXPECT_EQ(Sin(1e+22), -0.8522008497671888);
  EXPECT_EQ(Sin(3.141592653589793), 1.2246467991473532e-16);
  EXPECT_EQ(Sin(1.7976931348623157e+308), 0.004961954789184062);
  EXPECT_EQ(Cos(0.5), 0.8775825618903728);
  EXPECT_EQ(Cos(5.319372648326541e+255), -4.687165924254628e-19);
  EXPECT_EQ(Tan(1.5707963267948966), 1.633123935319537e+16);
  EXPECT_EQ(Tan(-4), -1.1578212823495775);
  EXPECT_EQ(Asin(0.5), 0.5235987755982989);
  EXPECT_EQ(Asin(0.999999), 1.5693821131146521);
  EXPECT_EQ(Acos(-0.25), 1.8234765819369754);
  EXPECT_EQ(Acos(0.9999999999999999), 1.4901161193847656e-08);
  EXPECT_EQ(Atan(1), 0.7853981633974483);
  EXPECT_EQ(Atan(-30), -1.5374753309166493);
  EXPECT_EQ(Exp(1), 2.718281828459045);
  EXPECT_EQ(Exp(709.5), 1.3549863193146328e+308);
  EXPECT_EQ(Exp(-700), 9.85967654375977e-305);
  EXPECT_EQ(Exp2(0.5), 1.4142135623730951);
  EXPECT_EQ(Exp10(-2.5), 0.0031622776601683794);
  EXPECT_EQ(Expm1(1e-05), 1.0000050000166668e-05);
  EXPECT_EQ(Expm1(1e-10), 1.00000000005e-10);
  EXPECT_EQ(Log(10), 2.302585092994046);
  EXPECT_EQ(Log(1.0000000000000002), 2.2204460492503128e-16);
  EXPECT_EQ(Log(5e-324), -744.4400719213812);
  EXPECT_EQ(Log2(3), 1.584962500721156);
  EXPECT_EQ(Log10(2), 0.3010299956639812);
  EXPECT_EQ(Log1p(1e-05), 9.999950000333332e-06);
  EXPECT_EQ(Cbrt(2), 1.2599210498948732);
  EXPECT_EQ(Sinh(1e-07), 1.0000000000000017e-07);
  EXPECT_EQ(Sinh(710), 1.1169973830808555e+308);
  EXPECT_EQ(Cosh(1), 1.5430806348152437);
  EXPECT_EQ(Tanh(0.5), 0.46211715726000974);
  EXPECT_EQ(Asinh(1e-06), 9.999999999998333e-07);
  EXPECT_EQ(Asinh(1e+300), 691.4686750787737);
  EXPECT_EQ(Acosh(2), 1.3169578969248168);
  EXPECT_EQ(Atanh(0.75), 0.9729550745276566);
  EXPECT_EQ(Pow(1.0000001, 1e9), 2.6881038582144647e+43);
}

TEST(Maths, IsExactWhereTheResultIsADouble) {
  for (int n = -1074; n < 1024; ++n) {
    EXPECT_EQ(Exp2(n), std::ldexp(1, n));
    EXPECT_EQ(Log2(std::ldexp(1, n)), n);
  }
  double power = 1;
  for (int n = 0; n <= 22; ++n, power *= 10) {
    EXPECT_EQ(Pow(10, n), power);
    EXPECT_EQ(Exp10(n), power);
    EXPECT_EQ(Log10(power), n);
  }
  EXPECT_EQ(Pow(-3, 5), -243);
  EXPECT_EQ(Pow(6.25, 0.5), 2.5);
  EXPECT_EQ(Cbrt(-27), -3);
  EXPECT_EQ(Gamma(19), 6402373705728000);
  EXPECT_EQ(Hypot(0x3p1000, 0x4p1000), 0x5p1000);
  EXPECT_EQ(Fma(1 + 0x1p-30, 1 - 0x1p-30, -1), -0x1p-60);
}

// The edges of every domain, then numbers of any size, of a moderate size, and near 1.
std::vector<double> Arguments(int rounds) {
  std::vector<double> numbers;
  for (const double edge : {0.0, DBL_TRUE_MIN, 0.5, 1.0, 2.0, 3.0, DBL_MAX, HUGE_VAL, 1.0 * NAN}) {
    numbers.insert(numbers.end(), {edge, -edge});
  }
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed): the same in every run.
  const auto scaled = [&](int powers) {
    return std::ldexp(static_cast<int64_t>(random()), -53 - static_cast<int>(random() % powers));
  };
  for (int i = 0; i < rounds; ++i) {
    numbers.insert(numbers.end(), {std::bit_cast<double>(random()), scaled(50), 1 + scaled(60)});
  }
  return numbers;
}

// `precise` has 11 more bits than a double, of which the host may have the last few wrong.
testing::AssertionResult Rounds(long double precise, double ours) {
  const auto nearest = static_cast<double>(precise);
  if (std::isnan(nearest) && std::isnan(ours)) return testing::AssertionSuccess();
  const long double allowed = std::isnormal(nearest) ? std::ldexp(0.51L, std::ilogb(nearest) - 52)
                              : nearest == 0         ? 0
                                                     : DBL_TRUE_MIN;
  if (std::signbit(ours) == std::signbit(nearest) &&
      (ours == nearest || std::abs(ours - precise) <= allowed)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << std::hexfloat << ours << " instead of " << precise;
}

TEST(Maths, AgreesWithTheHostsLongDoubles) {
  const struct {
    const char* name;
    double (*ours)(double);
    long double (*precise)(long double);
  } functions[] = {
      {"sin", Sin, sinl},       {"cos", Cos, cosl},       {"tan", Tan, tanl},
      {"asin", Asin, asinl},    {"acos", Acos, acosl},    {"atan", Atan, atanl},
      {"exp", Exp, expl},       {"exp2", Exp2, exp2l},    {"exp10", Exp10, exp10l},
      {"expm1", Expm1, expm1l}, {"log", Log, logl},       {"log2", Log2, log2l},
      {"log10", Log10, log10l}, {"log1p", Log1p, log1pl}, {"cbrt", Cbrt, cbrtl},
      {"sinh", Sinh, sinhl},    {"cosh", Cosh, coshl},    {"tanh", Tanh, tanhl},
      {"asinh", Asinh, asinhl}, {"acosh", Acosh, acoshl}, {"atanh", Atanh, atanhl},
      {"erf", Erf, erfl},       {"erfc", Erfc, erfcl},    {"gamma", Gamma, tgammal},
  };
  for (const double x : Arguments(2000)) {
    for (const auto& [name, ours, precise] : functions) {
      ASSERT_TRUE(Rounds(precise(x), ours(x))) << name << " of " << std::hexfloat << x;
    }
    ASSERT_TRUE(Rounds(lgammal(x), LogGamma(x)) || std::abs(lgammal(x) - LogGamma(x)) < 1e-20)
        << "lgamma of " << std::hexfloat << x;
  }
  const std::vector<double> numbers = Arguments(60);
  for (const double x : numbers) {
    for (const double y : numbers) {
      ASSERT_TRUE(Rounds(powl(x, y), Pow(x, y))) << std::hexfloat << x << ", " << y;
      ASSERT_TRUE(Rounds(atan2l(x, y), Atan2(x, y))) << std::hexfloat << x << ", " << y;
      ASSERT_TRUE(Rounds(hypotl(x, y), Hypot(x, y))) << std::hexfloat << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace weft::maths
