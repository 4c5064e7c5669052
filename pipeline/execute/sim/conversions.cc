// The conversions that say how they round or that they saturate, as only a kernel's do.

#include <optional>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

using llvm::APFloat;
using spv::FPRoundingMode;

llvm::RoundingMode InLlvm(FPRoundingMode mode) {
  constexpr llvm::RoundingMode kModes[] = {APFloat::rmNearestTiesToEven, APFloat::rmTowardZero,
                                           APFloat::rmTowardPositive, APFloat::rmTowardNegative};
  return kModes[spirv::Word(mode) % std::size(kModes)];
}

const llvm::fltSemantics& SemanticsOf(uint32_t width) {
  return width == 16   ? APFloat::IEEEhalf()
         : width == 32 ? APFloat::IEEEsingle()
                       : APFloat::IEEEdouble();
}

uint64_t Saturated(const llvm::APInt& value, bool from_signed, bool to_signed, uint32_t width) {
  const llvm::APInt wide = from_signed ? value.sext(65) : value.zext(65);
  if (to_signed) return wide.truncSSat(width).getZExtValue();
  return wide.isNegative() ? 0 : wide.truncUSat(width).getZExtValue();
}

void Convert(const Step& step, size_t i, std::optional<FPRoundingMode> mode, bool saturates) {
  const Row source = step.Operand(0), result = step.Result();
  const Op opcode = step.at.opcode;
  const llvm::APInt bits(source.width, source.Unsigned(i));
  switch (opcode) {
    case Op::OpFConvert:
      return result.SetInteger(
          i, RoundedBits(source.Float(i), result.width, mode.value_or(FPRoundingMode::RTE)));
    case Op::OpConvertSToF:
    case Op::OpConvertUToF: {
      APFloat value(SemanticsOf(result.width));
      value.convertFromAPInt(bits, opcode == Op::OpConvertSToF,
                             InLlvm(mode.value_or(FPRoundingMode::RTE)));
      return result.SetInteger(i, value.bitcastToAPInt().getZExtValue());
    }
    case Op::OpConvertFToS:
    case Op::OpConvertFToU: {
      // LLVM gives the nearest integer for what is out of range, and 0 for a NaN.
      llvm::APSInt value(result.width, /*isUnsigned=*/opcode == Op::OpConvertFToU);
      bool is_exact = false;
      const APFloat::opStatus status =
          APFloat(source.Float(i))
              .convertToInteger(value, InLlvm(mode.value_or(FPRoundingMode::RTZ)), &is_exact);
      if (status == APFloat::opInvalidOp && !saturates) step.MakeUndefined(i);
      return result.SetInteger(i, value.getZExtValue());
    }
    default:
      return result.SetInteger(
          i, Saturated(bits, opcode == Op::OpSConvert || opcode == Op::OpSatConvertSToU,
                       opcode == Op::OpSConvert || opcode == Op::OpSatConvertUToS, result.width));
  }
}

}  // namespace

uint64_t RoundedBits(double value, uint32_t width, FPRoundingMode mode) {
  APFloat rounded(value);
  bool is_inexact = false;
  rounded.convert(SemanticsOf(width), InLlvm(mode), &is_inexact);
  return rounded.bitcastToAPInt().getZExtValue();
}

bool ExecuteConversion(const Step& step) {
  const Op opcode = step.at.opcode;
  const bool is_saturating = opcode == Op::OpSatConvertSToU || opcode == Op::OpSatConvertUToS;
  if (!step.machine.is_kernel ||
      (!is_saturating && (opcode < Op::OpConvertFToU || opcode > Op::OpFConvert))) {
    return false;
  }
  const spirv::Annotations& annotations = step.machine.annotations;
  const bool saturates =
      is_saturating || annotations.Find(step.at.result, spv::Decoration::SaturatedConversion);
  std::optional<FPRoundingMode> mode;
  if (const auto word = annotations.Find(step.at.result, spv::Decoration::FPRoundingMode)) {
    mode = static_cast<FPRoundingMode>(*word);
  }
  if (!saturates && (!mode || opcode == Op::OpSConvert || opcode == Op::OpUConvert)) return false;
  step.InheritByComponent();
  for (size_t i = 0; i < step.Result().size(); ++i) Convert(step, i, mode, saturates);
  return true;
}

}  // namespace weft::sim
