#include "pipeline/spirv/scalars.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"

namespace weft::spirv {

double FloatValue(uint64_t bits, uint32_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits & 0xFFFF)).convertToDouble();
}

uint64_t FloatBits(double value, uint32_t width) {
  if (width == 64) return std::bit_cast<uint64_t>(value);
  if (width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  llvm::APFloat half(value);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return half.bitcastToAPInt().getZExtValue();
}

std::string FormatScalar(uint64_t bits, const Type& type) {
  if (!type.Is(spv::Op::OpTypeFloat)) {
    return type.is_signed ? std::to_string(llvm::SignExtend64(bits, type.width))
                          : std::to_string(bits);
  }
  const double value = FloatValue(bits, type.width);
  if (std::isnan(value)) return "nan";
  std::array<char, 32> text = {};
  char* const end = text.data() + text.size();
  return {text.data(), type.width == 64
                           ? std::to_chars(text.data(), end, value).ptr
                           : std::to_chars(text.data(), end, static_cast<float>(value)).ptr};
}

std::optional<uint64_t> ParseScalar(llvm::StringRef text, const Type& type) {
  if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
  const bool is_hex = text.consume_front_insensitive("0x");
  if (is_hex || !type.Is(spv::Op::OpTypeFloat)) {
    const uint64_t all = llvm::maxUIntN(type.width);
    uint64_t bits = 0;
    int64_t negative = 0;
    if (!text.getAsInteger(is_hex ? 16 : 10, bits))
      return bits <= all ? std::optional(bits) : std::nullopt;
    if (!text.getAsInteger(10, negative) && llvm::isIntN(type.width, negative))
      return negative & all;
    if (is_hex || type.width < 16 || text.find_first_of(".en") == llvm::StringRef::npos) {
      return std::nullopt;
    }
  }
  double value = 0;
  if (text.getAsDouble(value, /*AllowInexact=*/true)) return std::nullopt;
  return FloatBits(value, type.width);
}

}  // namespace weft::spirv
