#include "passes/parse_hlsl/lex/number.h"

#include <charconv>
#include <limits>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace weft::hlsl {
namespace {

using Suffix = Number::Suffix;

constexpr std::pair<std::string_view, Suffix> kFloatSuffixes[] = {
    {"lf", Suffix::kLong},   {"l", Suffix::kLong}, {"f64", Suffix::kLong}, {"f", Suffix::kFloat},
    {"f32", Suffix::kFloat}, {"h", Suffix::kHalf}, {"f16", Suffix::kHalf},
};

std::optional<Number> ParseFloat(llvm::StringRef spelling) {
  Number number = {.is_float = true};
  const char last = llvm::toLower(spelling.back());
  for (const auto& [letters, suffix] : kFloatSuffixes) {
    if (letters.back() != last || !spelling.consume_back_insensitive(letters)) continue;
    number.suffix = suffix;
    break;
  }
  const bool is_hex = spelling.consume_front("0x") || spelling.consume_front("0X");
  const auto [end, error] =
      std::from_chars(spelling.begin(), spelling.end(), number.real,
                      is_hex ? std::chars_format::hex : std::chars_format::general);
  if (end != spelling.end() || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc::result_out_of_range && !spelling.contains('-')) {
    number.real = std::numeric_limits<double>::infinity();
  }
  return number;
}

std::optional<Number> ParseInteger(llvm::StringRef spelling) {
  llvm::StringRef digits = spelling;
  while (!digits.empty() && llvm::is_contained({'u', 'l'}, llvm::toLower(digits.back()))) {
    digits = digits.drop_back();
  }
  const std::optional<Suffix> suffix =
      llvm::StringSwitch<std::optional<Suffix>>(spelling.drop_front(digits.size()))
          .Case("", Suffix::kNone)
          .CaseLower("u", Suffix::kUnsigned)
          .CasesLower({"l", "ll"}, Suffix::kLong)
          .CasesLower({"ul", "lu", "ull", "llu"}, Suffix::kUnsignedLong)
          .Default(std::nullopt);
  Number number;
  if (!suffix || digits.getAsInteger(/*Radix=*/0, number.integer)) return std::nullopt;
  number.suffix = *suffix;
  number.is_long_long = spelling.drop_front(digits.size()).contains_insensitive("ll");
  number.is_decimal = !digits.starts_with("0");
  return number;
}

}  // namespace

std::optional<Number> ParseNumber(llvm::StringRef spelling) {
  // Most are a few decimal digits, or such a fraction.
  const size_t digits = llvm::find_if_not(spelling, llvm::isDigit) - spelling.begin();
  if (digits == spelling.size() && digits < 10 && (digits == 1 || spelling[0] != '0')) {
    Number number = {.is_decimal = spelling[0] != '0'};
    for (const char digit : spelling) number.integer = 10 * number.integer + (digit - '0');
    return number;
  }
  if (spelling.substr(digits).starts_with(".")) return ParseFloat(spelling);
  const bool is_hex = spelling.starts_with_insensitive("0x");
  const bool is_float = llvm::any_of(spelling, [&](char c) {
    c = llvm::toLower(c);
    return is_hex ? c == 'p' : c == '.' || c == 'e' || c == 'f' || c == 'h';
  });
  return is_float ? ParseFloat(spelling) : ParseInteger(spelling);
}

size_t LengthBeforeSwizzle(llvm::StringRef spelling) {
  for (size_t i = 1; i + 1 < spelling.size(); ++i) {
    if (spelling[i] == '.' && llvm::StringRef("xr").contains(spelling[i + 1])) return i;
  }
  return spelling.size();
}

}  // namespace weft::hlsl
