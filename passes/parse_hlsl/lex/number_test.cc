#include "passes/parse_hlsl/lex/number.h"

#include <cstdlib>
#include <optional>
#include <random>
#include <string>

#include "gtest/gtest.h"

namespace weft::hlsl {
namespace {

// On both sides of the length up to which it divides by a power of ten.
TEST(NumberTest, FractionsAreRoundedCorrectly) {
  std::mt19937 random(1);
  for (int turn = 0; turn < 100000 && !HasFailure(); ++turn) {
    std::string text;
    for (size_t count = 1 + random() % 20; count > 0; --count) text += "0123456789"[random() % 10];
    text.insert(random() % (text.size() + 1), ".");
    const bool has_suffix = random() % 2 == 0;
    const Number number = ParseNumber(has_suffix ? text + "f" : text).value_or(Number());
    EXPECT_TRUE(number.is_float) << text;
    EXPECT_EQ(number.real, std::strtod(text.c_str(), nullptr)) << text;
    EXPECT_EQ(number.suffix, has_suffix ? Number::Suffix::kFloat : Number::Suffix::kNone) << text;
  }
}

TEST(NumberTest, DigitsAloneAreDecimalUnlessTheyBeginWithZero) {
  const auto parse = [](const char* text) { return ParseNumber(text).value_or(Number()); };
  EXPECT_EQ(parse("999999999999999").integer, 999999999999999U);
  EXPECT_TRUE(parse("17").is_decimal);
  EXPECT_EQ(parse("017").integer, 15U);
  EXPECT_FALSE(parse("0").is_decimal);
  EXPECT_TRUE(parse("1f").is_float);
  EXPECT_FALSE(ParseNumber("08"));
  EXPECT_FALSE(ParseNumber("1.2.3"));
}

}  // namespace
}  // namespace weft::hlsl
