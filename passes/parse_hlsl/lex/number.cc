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

// Most numbers are a few digits, or such a fraction with or without `f`. Its digits and its power
// of ten are then exact in a double, so their quotient is rounded correctly.
std::optional<Number> ParseShortDecimal(llvm::StringRef spelling) {
  constexpr size_t kMaxLength = 15;
  if (spelling.size() > kMaxLength) return std::nullopt;
  const bool has_suffix = spelling.consume_back("f");
  uint64_t digits = 0;
  uint64_t divisor = 0;  // before the period
  for (const char c : spelling) {
    if (llvm::isDigit(c)) {
      digits = 10 * digits + (c - '0');
      divisor *= 10;
    } else if (c != '.' || std::exchange(divisor, 1) != 0) {
      return std::nullopt;
    }
  }
  if (divisor != 0) {
    return Number{.is_float = true,
                  .suffix = has_suffix ? Suffix::kFloat : Suffix::kNone,
                  .real = static_cast<double>(digits) / static_cast<double>(divisor)};
  }
  const bool is_octal = spelling.starts_with("0");
  if (has_suffix || (is_octal && spelling.size() > 1)) return std::nullopt;
  return Number{.is_decimal = !is_octal, .integer = digits};
}

}  // namespace

std::optional<Number> ParseNumber(llvm::StringRef spelling) {
  if (std::optional<Number> number = ParseShortDecimal(spelling)) return number;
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
