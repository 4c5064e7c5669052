// Counting, finding and packing bits. Vulkan's bit instructions take only 32-bit integers, so a
// narrower one is extended and a wider one is taken as two words.

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"
#include "targets/expansion.h"
#include "targets/vulkan/tables.h"

namespace weft::vulkan {
namespace {

using llvm::ConstantInt;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

unsigned Width(const Value* value) { return value->getType()->getScalarSizeInBits(); }
llvm::Type* Words(const Value* shape) { return shape->getType()->getWithNewBitWidth(32); }

struct Halves {
  Value* low;
  Value* high;  // null unless the value is wider than a word
};

Halves ApplyToWords(Expansion& e, std::string_view instruction, Value* value) {
  llvm::Type* words = Words(value);
  Value* low = e.Pure(instruction, words, e.ir().CreateZExtOrTrunc(value, words));
  if (Width(value) <= 32) return {low, nullptr};
  return {low, e.Pure(instruction, words, e.ir().CreateTrunc(e.ir().CreateLShr(value, 32), words))};
}

Value* CountBits(Expansion& e) {
  const auto [low, high] = ApplyToWords(e, "OpBitCount", e[0]);
  return e.ir().CreateZExtOrTrunc(high ? e.ir().CreateAdd(low, high) : low, e.result());
}

Value* ReverseBits(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  const auto [low, high] = ApplyToWords(e, "OpBitReverse", e[0]);
  if (Width(e[0]) == 32) return low;
  if (high == nullptr) return ir.CreateTrunc(ir.CreateLShr(low, 32 - Width(e[0])), e.result());
  Value* top = ir.CreateShl(ir.CreateZExt(low, e.result()), 32);
  return ir.CreateOr(top, ir.CreateZExt(high, e.result()));
}

// "None" is -1, which stays -1 when 32 is or-ed in, and which loses both comparisons.
Value* FindBit(Expansion& e, std::string_view find, std::string_view choose, Value* value) {
  const auto [low, high] = ApplyToWords(e, find, value);
  return high ? e.Pure(choose, low->getType(), {low, e.ir().CreateOr(high, 32)}) : low;
}

Value* LowestBit(Expansion& e) { return FindBit(e, "GLSL.FindILsb", "GLSL.UMin", e[0]); }
Value* HighestBit(Expansion& e) { return FindBit(e, "GLSL.FindUMsb", "GLSL.SMax", e[0]); }

Value* HighestSignedBit(Expansion& e) {
  if (Width(e[0]) <= 32) return e.Emit(e.ir().CreateSExt(e[0], Words(e[0])));
  Value* magnitude = e.ir().CreateXor(e[0], e.ir().CreateAShr(e[0], Width(e[0]) - 1));
  return FindBit(e, "GLSL.FindUMsb", "GLSL.SMax", magnitude);
}

Value* LeadingZeros(Expansion& e) {
  Value* count = e.ir().CreateSub(ConstantInt::get(Words(e[0]), Width(e[0]) - 1), HighestBit(e));
  return e.ir().CreateZExtOrTrunc(count, e.result());
}

Value* TrailingZeros(Expansion& e) {
  llvm::Type* words = Words(e[0]);
  Value* count = e.Pure("GLSL.UMin", words, {LowestBit(e), ConstantInt::get(words, Width(e[0]))});
  return e.ir().CreateZExtOrTrunc(count, e.result());
}

Value* MakePair(Expansion& e, Value* first, Value* second) {
  Value* pair = llvm::Constant::getNullValue(llvm::FixedVectorType::get(first->getType(), 2));
  pair = e.ir().CreateInsertElement(pair, first, uint64_t{0});
  return second == nullptr ? pair : e.ir().CreateInsertElement(pair, second, 1);
}

Value* AsDouble(Expansion& e) {
  if (Width(e[0]) != 32) return nullptr;
  return e.ByComponent([&](Expansion::Operands x) {
    return e.ir().CreateBitCast(MakePair(e, x[0], x[1]), e.ir().getDoubleTy());
  });
}

Value* HalfToFloat(Expansion& e) {
  return e.ByComponent([&](Expansion::Operands x) {
    llvm::Type* pair = llvm::FixedVectorType::get(e.ir().getFloatTy(), 2);
    return e.ir().CreateExtractElement(e.Emit(e.instruction(), pair, x), uint64_t{0});
  });
}

Value* FloatToHalf(Expansion& e) {
  return e.ByComponent([&](Expansion::Operands x) {
    return e.Emit(e.instruction(), e.ir().getInt32Ty(), MakePair(e, x[0], nullptr));
  });
}

template <bool kSigned>
Value* Dot4Add(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  if (e.unit().SpirvVersion() >= 0x10600 ||
      e.unit().AllowsExtension("SPV_KHR_integer_dot_product")) {
    return ir.CreateAdd(
        e.Emit({e[1], e[2], e.Word(spv::PackedVectorFormat::PackedVectorFormat4x8Bit)}), e[0]);
  }
  const auto byte = [&](Value* word, unsigned index) {
    return e.Pure(kSigned ? "OpBitFieldSExtract" : "OpBitFieldUExtract", e.result(),
                  {word, e.Word(8 * index), e.Word(8)});
  };
  Value* sum = e[0];
  for (unsigned i = 0; i < 4; ++i) {
    Value* left = byte(e[1], i);
    sum = ir.CreateAdd(sum, ir.CreateMul(left, byte(e[2], i)));
  }
  return sum;
}

constexpr TargetRow kRows[] = {
    {IrOp::kCountbits, Expand(CountBits), Intrinsic::ctpop},
    {IrOp::kReversebits, Expand(ReverseBits), Intrinsic::bitreverse},
    {IrOp::kFirstbitlow, Expand(LowestBit), Intrinsic::spv_firstbitlow},
    {IrOp::kUfirstbithigh, Expand(HighestBit), Intrinsic::spv_firstbituhigh},
    {IrOp::kSfirstbithigh, Adapt("GLSL.FindSMsb", HighestSignedBit), Intrinsic::spv_firstbitshigh},
    {IrOp::kAsdouble, Expand(AsDouble)},
    {IrOp::kF16tof32, Adapt("GLSL.UnpackHalf2x16", HalfToFloat)},
    {IrOp::kF32tof16, Adapt("GLSL.PackHalf2x16", FloatToHalf)},
    {IrOp::kDot4addI8packed, Adapt("OpSDot", Dot4Add<true>), Intrinsic::spv_dot4add_i8packed},
    {IrOp::kDot4addU8packed, Adapt("OpUDot", Dot4Add<false>), Intrinsic::spv_dot4add_u8packed},
    {{}, Expand(LeadingZeros), Intrinsic::ctlz},
    {{}, Expand(TrailingZeros), Intrinsic::cttz},
    {{}, {"GLSL.UnpackHalf2x16"}, Intrinsic::spv_unpackhalf2x16},
};

}  // namespace

std::span<const TargetRow> BitRows() { return kRows; }

}  // namespace weft::vulkan
