// convert_int4, convert_uchar_sat_rte and the like, and the `__spirv_` functions for the same. A
// cast rounds to zero for an integer, and to the nearest for a float.

#include <cmath>
#include <optional>
#include <string>

#include "llvm/ADT/APSInt.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::FPRoundingMode;
using spv::Op;

// `converted`, or the nearest integer of its type where `source` is beyond them all. NaN gives 0.
Value* Saturate(llvm::IRBuilder<>& ir, Value* source, bool from_signed, Value* converted,
                bool to_signed) {
  llvm::Type* from = source->getType();
  llvm::Type* to = converted->getType();
  const unsigned width = to->getScalarSizeInBits();
  const llvm::APSInt least = llvm::APSInt::getMinValue(width, !to_signed);
  const llvm::APSInt most = llvm::APSInt::getMaxValue(width, !to_signed);
  const auto bound = [&](Value* is_beyond, const llvm::APInt& limit) {
    converted = ir.CreateSelect(is_beyond, llvm::ConstantInt::get(to, limit), converted);
  };
  if (from->isFPOrFPVectorTy()) {
    const double end = std::ldexp(1.0, static_cast<int>(most.getActiveBits()));
    bound(ir.CreateFCmpOLE(source, llvm::ConstantFP::get(from, to_signed ? -end : 0.0)), least);
    bound(ir.CreateFCmpOGE(source, llvm::ConstantFP::get(from, end)), most);
    bound(ir.CreateFCmpUNO(source, source), llvm::APInt::getZero(width));
    return converted;
  }
  const unsigned from_width = from->getScalarSizeInBits();
  const auto constant = [&](const llvm::APSInt& limit) {
    return llvm::ConstantInt::get(from, limit.extOrTrunc(from_width));
  };
  if (llvm::APSInt::compareValues(llvm::APSInt::getMinValue(from_width, !from_signed), least) < 0) {
    bound(ir.CreateICmpSLT(source, constant(least)), least);
  }
  if (llvm::APSInt::compareValues(llvm::APSInt::getMaxValue(from_width, !from_signed), most) > 0) {
    bound(from_signed ? ir.CreateICmpSGT(source, constant(most))
                      : ir.CreateICmpUGT(source, constant(most)),
          most);
  }
  return converted;
}

Value* ToFloat(Call& call, bool from_signed) {
  llvm::Type* from = call[0]->getType();
  const auto cast = llvm::CastInst::getCastOpcode(call[0], from_signed, call.result(), true);
  const FPRoundingMode mode = RoundingIn(call.name()).value_or(FPRoundingMode::RTE);
  if (mode == FPRoundingMode::RTE || cast == llvm::Instruction::FPExt || from == call.result()) {
    return call.ir().CreateCast(cast, call[0], call.result());
  }
  const Op opcode = from->isFPOrFPVectorTy() ? Op::OpFConvert
                    : from_signed            ? Op::OpConvertSToF
                                             : Op::OpConvertUToF;
  const llvm::StringRef rounded =
      spirv::EnumerantName(spirv::OperandKind::kFPRoundingMode, static_cast<uint32_t>(mode));
  return call.expansion().Pure((rounded + "." + spirv::OpcodeName(opcode)).str(), call.result(),
                               call[0]);
}

Value* Convert(Call& call, bool from_signed, bool to_signed, bool saturates) {
  if (llvm::CmpInst::makeCmpResultType(call.result()) !=
      llvm::CmpInst::makeCmpResultType(call[0]->getType())) {
    return nullptr;
  }
  if (call.result()->isFPOrFPVectorTy()) return ToFloat(call, from_signed);
  Value* source = call[0];
  const FPRoundingMode mode = RoundingIn(call.name()).value_or(FPRoundingMode::RTZ);
  if (source->getType()->isFPOrFPVectorTy() && mode != FPRoundingMode::RTZ) {
    source = call.Extended(mode == FPRoundingMode::RTE   ? "rint"
                           : mode == FPRoundingMode::RTP ? "ceil"
                                                         : "floor",
                           source->getType(), source);
  }
  const auto cast = llvm::CastInst::getCastOpcode(source, from_signed, call.result(), to_signed);
  Value* converted = call.ir().CreateCast(cast, source, call.result());
  return saturates ? Saturate(call.ir(), source, from_signed, converted, to_signed) : converted;
}

enum Sign : uint8_t { kUnsigned, kSigned };

// The row has the result's sign, and the mangled name the operand's.
Value* ToType(Call& call) {
  return Convert(call, !call.IsUnsigned(0), call.code<Sign>() == kSigned,
                 call.ending().contains("_sat"));
}

template <Sign kFrom, Sign kTo, bool kSaturates = false>
Value* Between(Call& call) {
  return Convert(call, kFrom == kSigned, kTo == kSigned,
                 kSaturates || call.ending().contains("_sat"));
}

constexpr Row kRows[] = {
    {"convert_char*", ToType, "i:n", kSigned},
    {"convert_short*", ToType, "i:n", kSigned},
    {"convert_int*", ToType, "i:n", kSigned},
    {"convert_long*", ToType, "i:n", kSigned},
    {"convert_uchar*", ToType, "i:n", kUnsigned},
    {"convert_ushort*", ToType, "i:n", kUnsigned},
    {"convert_uint*", ToType, "i:n", kUnsigned},
    {"convert_ulong*", ToType, "i:n", kUnsigned},
    {"convert_half*", ToType, "f:n"},
    {"convert_float*", ToType, "f:n"},
    {"convert_double*", ToType, "f:n"},
    {"intel_convert_bfloat16*", Direct, "i:~f", Op::OpConvertFToBF16INTEL},
    {"intel_convert_as_bfloat16*", Direct, "f:~i", Op::OpConvertBF16ToFINTEL},

    {"__spirv_ConvertFToS*", Between<kSigned, kSigned>, "i:f"},
    {"__spirv_ConvertFToU*", Between<kSigned, kUnsigned>, "i:f"},
    {"__spirv_ConvertSToF*", Between<kSigned, kSigned>, "f:i"},
    {"__spirv_ConvertUToF*", Between<kUnsigned, kSigned>, "f:i"},
    {"__spirv_FConvert*", Between<kSigned, kSigned>, "f:f"},
    {"__spirv_SConvert*", Between<kSigned, kSigned>, "i:i"},
    {"__spirv_UConvert*", Between<kUnsigned, kUnsigned>, "i:i"},
    {"__spirv_SatConvertSToU*", Between<kSigned, kUnsigned, true>, "i:i"},
    {"__spirv_SatConvertUToS*", Between<kUnsigned, kSigned, true>, "i:i"},
};

}  // namespace

std::span<const Row> ConversionRows() { return kRows; }

std::optional<FPRoundingMode> RoundingIn(llvm::StringRef name) {
  const spirv::Entry* mode =
      spirv::FindEnumerant(spirv::OperandKind::kFPRoundingMode, name.rsplit('_').second.upper());
  if (mode == nullptr) return std::nullopt;
  return static_cast<FPRoundingMode>(mode->value);
}

}  // namespace weft::opencl
