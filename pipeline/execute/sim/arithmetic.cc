// The core arithmetic. A float is computed as a double and rounded to its width, which gives the
// correctly rounded result. Where SPIR-V leaves a result undefined, it is marked so.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

// What one component of a result is: some bits, or undefined. Nothing if the opcode is another's.
struct Bits {
  Bits(uint64_t value, bool defined = true) : value(value), defined(defined) {}  // NOLINT: implicit

  uint64_t value;
  bool defined;
};
using Component = std::optional<Bits>;

Bits Divide(Op opcode, int64_t a, int64_t b, uint32_t width) {
  if (b == 0 || (b == -1 && a == llvm::minIntN(width))) return {0, false};
  if (opcode == Op::OpSDiv) return a / b;
  const int64_t rest = a % b;
  return opcode == Op::OpSMod && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Bits BitField(const Step& step, size_t i) {
  const bool insert = step.at.opcode == Op::OpBitFieldInsert;
  const Row base = step.Operand(0);
  const uint64_t offset = step.Operand(insert ? 2 : 1).Unsigned(0),
                 count = step.Operand(insert ? 3 : 2).Unsigned(0);
  if (offset > base.width || count > base.width - offset) return {0, false};
  if (count == 0) return insert ? base.Unsigned(i) : 0;
  const uint64_t mask = llvm::maxUIntN(count);
  if (insert)
    return (base.Unsigned(i) & ~(mask << offset)) | (step.Operand(1).Unsigned(i) & mask) << offset;
  const uint64_t field = base.Unsigned(i) >> offset & mask;
  return step.at.opcode == Op::OpBitFieldSExtract ? llvm::SignExtend64(field, count) : field;
}

template <typename Integer>
uint64_t ToFloat(Integer value, uint32_t width) {
  // Going through a double would round a large integer twice.
  return spirv::FloatBits(width == 32 ? static_cast<float>(value) : static_cast<double>(value),
                          width);
}

Component OfIntegers(const Step& step, const Row& left, const Row& right, size_t i,
                     uint32_t width) {
  const uint64_t a = left.Unsigned(i), b = right.Unsigned(i);
  const int64_t sa = left.Signed(i), sb = right.Signed(i);
  switch (step.at.opcode) {
    case Op::OpIAdd:
      return a + b;
    case Op::OpISub:
      return a - b;
    case Op::OpIMul:
      return a * b;
    case Op::OpSNegate:
      return -a;
    case Op::OpUDiv:
      return Bits(b != 0 ? a / b : 0, b != 0);
    case Op::OpUMod:
      return Bits(b != 0 ? a % b : 0, b != 0);
    case Op::OpSDiv:
    case Op::OpSRem:
    case Op::OpSMod:
      return Divide(step.at.opcode, sa, sb, width);
    case Op::OpShiftLeftLogical:
      return Bits(a << b % width, b < width);
    case Op::OpShiftRightLogical:
      return Bits(a >> b % width, b < width);
    case Op::OpShiftRightArithmetic:
      return Bits(sa >> b % width, b < width);
    case Op::OpBitwiseAnd:
    case Op::OpLogicalAnd:
      return a & b;
    case Op::OpBitwiseOr:
    case Op::OpLogicalOr:
      return a | b;
    case Op::OpBitwiseXor:
      return a ^ b;
    case Op::OpNot:
    case Op::OpLogicalNot:
      return ~a;
    case Op::OpBitCount:
      return std::popcount(a);
    case Op::OpBitReverse:
      return llvm::reverseBits(a) >> (64 - width);
    case Op::OpBitFieldInsert:
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract:
      return BitField(step, i);
    case Op::OpIEqual:
    case Op::OpLogicalEqual:
    case Op::OpPtrEqual:
      return a == b;
    case Op::OpINotEqual:
    case Op::OpLogicalNotEqual:
    case Op::OpPtrNotEqual:
      return a != b;
    case Op::OpULessThan:
      return a < b;
    case Op::OpULessThanEqual:
      return a <= b;
    case Op::OpUGreaterThan:
      return a > b;
    case Op::OpUGreaterThanEqual:
      return a >= b;
    case Op::OpSLessThan:
      return sa < sb;
    case Op::OpSLessThanEqual:
      return sa <= sb;
    case Op::OpSGreaterThan:
      return sa > sb;
    case Op::OpSGreaterThanEqual:
      return sa >= sb;
    case Op::OpUConvert:
    case Op::OpConvertPtrToU:
    case Op::OpConvertUToPtr:
      return a;
    case Op::OpSConvert:
      return sa;
    case Op::OpConvertUToF:
      return ToFloat(a, width);
    case Op::OpConvertSToF:
      return ToFloat(sa, width);
    default:
      return std::nullopt;
  }
}

Bits ToInteger(double value, bool is_signed, uint32_t width) {
  const double whole = std::trunc(value),
               end = std::ldexp(1.0, static_cast<int>(width - is_signed));
  if (!(whole >= (is_signed ? -end : 0) && whole < end)) return {0, false};
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(whole))
                   : static_cast<uint64_t>(whole);
}

double QuantizeToHalf(double value) {
  const double half = spirv::FloatValue(spirv::FloatBits(value, 16), 16);
  return std::abs(half) < 0x1p-14 ? std::copysign(0.0, half) : half;
}

Component OfFloats(Op opcode, const Row& left, const Row& right, size_t i, uint32_t width) {
  const double a = left.Float(i), b = right.Float(i);
  const auto bits = [&](double value) { return spirv::FloatBits(value, width); };
  switch (opcode) {
    case Op::OpFAdd:
      return bits(a + b);
    case Op::OpFSub:
      return bits(a - b);
    case Op::OpFMul:
    case Op::OpVectorTimesScalar:
    case Op::OpMatrixTimesScalar:
      return bits(a * b);
    case Op::OpFDiv:
      return bits(a / b);
    case Op::OpFRem:
      return bits(std::fmod(a, b));
    case Op::OpFMod:
      return bits(a - b * std::floor(a / b));
    case Op::OpFNegate:
      return left.Unsigned(i) ^ uint64_t { 1 } << (width - 1);
    case Op::OpFConvert:
      return bits(a);
    case Op::OpQuantizeToF16:
      return bits(QuantizeToHalf(a));
    case Op::OpConvertFToU:
      return ToInteger(a, /*is_signed=*/false, width);
    case Op::OpConvertFToS:
      return ToInteger(a, /*is_signed=*/true, width);
    case Op::OpIsNan:
      return std::isnan(a);
    case Op::OpIsInf:
      return std::isinf(a);
    case Op::OpIsFinite:
      return std::isfinite(a);
    case Op::OpIsNormal:
      return std::isfinite(a) && std::abs(a) >= (left.width == 16   ? 0x1p-14
                                                 : left.width == 32 ? 0x1p-126
                                                                    : 0x1p-1022);
    case Op::OpSignBitSet:
      return left.Signed(i) < 0;
    case Op::OpOrdered:
      return !std::isunordered(a, b);
    case Op::OpUnordered:
      return std::isunordered(a, b);
    case Op::OpFOrdEqual:
      return a == b;
    case Op::OpFOrdNotEqual:
    case Op::OpLessOrGreater:
      return std::islessgreater(a, b);
    case Op::OpFOrdLessThan:
      return a < b;
    case Op::OpFOrdLessThanEqual:
      return a <= b;
    case Op::OpFOrdGreaterThan:
      return a > b;
    case Op::OpFOrdGreaterThanEqual:
      return a >= b;
    case Op::OpFUnordEqual:
      return !std::islessgreater(a, b);
    case Op::OpFUnordNotEqual:
      return a != b;
    case Op::OpFUnordLessThan:
      return !(a >= b);
    case Op::OpFUnordLessThanEqual:
      return !(a > b);
    case Op::OpFUnordGreaterThan:
      return !(a <= b);
    case Op::OpFUnordGreaterThanEqual:
      return !(a < b);
    default:
      return std::nullopt;
  }
}

// Whether a defined operand gives the result whatever the other is.
bool Decides(Op opcode, const Cell& cell, uint32_t width) {
  if (cell.undefined != 0) return false;
  if (opcode == Op::OpLogicalOr || opcode == Op::OpBitwiseOr)
    return cell.bits == llvm::maxUIntN(width);
  return cell.bits == 0 &&
         (opcode == Op::OpLogicalAnd || opcode == Op::OpBitwiseAnd || opcode == Op::OpIMul);
}

bool ByComponent(const Step& step) {
  if (step.at.result == 0) return false;
  const Op opcode = step.at.opcode;
  const Row result = step.Result(), left = step.Operand(0);
  const Row right = step.at.operands.size() > 1 ? step.Operand(1) : left;
  const bool of_floats =
      step.machine.definitions.Scalar(step.machine.definitions.TypeOf(step.Word(0))).opcode ==
      Op::OpTypeFloat;
  for (size_t i = 0; i < result.size(); ++i) {
    const Component component = of_floats ? OfFloats(opcode, left, right, i, result.width)
                                          : OfIntegers(step, left, right, i, result.width);
    if (!component) return false;
    if (i == 0) step.InheritByComponent();
    result.SetInteger(i, component->value);
    if (!component->defined && result[i].undefined == 0) step.MakeUndefined(i);
    if (Decides(opcode, left[i], left.width) || Decides(opcode, right[i], left.width))
      result[i].undefined = 0;
  }
  return true;
}

// Multiplies column-major matrices, the left of `inner` columns and the right of as many rows.
void Multiply(const Step& step, size_t inner) {
  const Row result = step.Result(), left = step.Operand(0), right = step.Operand(1);
  const size_t rows = left.size() / inner;
  for (size_t i = 0; i < result.size(); ++i) {
    double sum = -0.0;
    result[i] = {};
    for (size_t k = 0; k < inner; ++k) {
      const size_t a = k * rows + i % rows, b = i / rows * inner + k;
      sum = result.Round(sum + result.Round(left.Float(a) * right.Float(b)));
      result[i].undefined = std::max({result[i].undefined, left[a].undefined, right[b].undefined});
    }
    result.SetFloat(i, sum);
  }
}

void IntegerDot(const Step& step, bool left_signed, bool right_signed) {
  const bool packed = step.Operand(0).size() == 1;
  const auto component = [&](size_t operand, size_t i, bool is_signed) -> uint64_t {
    const Row row = step.Operand(operand);
    const uint64_t bits = packed ? row.Unsigned(0) >> (8 * i) & 0xFF : row.Unsigned(i);
    return is_signed ? llvm::SignExtend64(bits, packed ? 8 : row.width) : bits;
  };
  uint64_t sum = 0;
  for (size_t i = 0; i < (packed ? 4 : step.Operand(0).size()); ++i)
    sum += component(0, i, left_signed) * component(1, i, right_signed);
  step.Result()[0].undefined = std::max(step.Operand(0).Undefined(), step.Operand(1).Undefined());
  step.Result().SetInteger(0, sum);
}

void AccumulatedDot(const Step& step, bool left_signed, bool right_signed) {
  IntegerDot(step, left_signed, right_signed);
  const Row result = step.Result(), addend = step.Operand(2);
  const llvm::APInt a(result.width, result.Unsigned(0)), b(result.width, addend.Unsigned(0));
  result[0] = {(left_signed ? a.sadd_sat(b) : a.uadd_sat(b)).getZExtValue(),
               std::max(result[0].undefined, addend[0].undefined)};
}

// The result is a struct of the low and the high halves.
void Widen(const Step& step) {
  const Row left = step.Operand(0), right = step.Operand(1), result = step.Result();
  const uint32_t width = left.width;
  const Op opcode = step.at.opcode;
  step.InheritFromAll();
  for (size_t i = 0; i < left.size(); ++i) {
    const auto extend = [&](const Row& row) {
      const llvm::APInt value(width, row.Unsigned(i));
      return opcode == Op::OpSMulExtended ? value.sext(2 * width) : value.zext(2 * width);
    };
    const llvm::APInt a = extend(left), b = extend(right);
    const llvm::APInt wide = opcode == Op::OpIAddCarry    ? a + b
                             : opcode == Op::OpISubBorrow ? a - b
                                                          : a * b;
    result[i].bits = wide.extractBitsAsZExtValue(width, 0);
    result[left.size() + i].bits =
        wide.extractBitsAsZExtValue(opcode == Op::OpISubBorrow ? 1 : width, width);
  }
}

}  // namespace

bool ExecuteArithmetic(const Step& step) {
  const Op opcode = step.at.opcode;
  switch (opcode) {
    case Op::OpDot:
    case Op::OpVectorTimesMatrix:
      Multiply(step, step.Operand(0).size());
      return true;
    case Op::OpMatrixTimesVector:
    case Op::OpMatrixTimesMatrix:
      Multiply(step, step.TypeAt(0).count);
      return true;
    case Op::OpOuterProduct:
      Multiply(step, 1);
      return true;
    case Op::OpSDot:
    case Op::OpUDot:
    case Op::OpSUDot:
      IntegerDot(step, opcode != Op::OpUDot, opcode == Op::OpSDot);
      return true;
    case Op::OpSDotAccSat:
    case Op::OpUDotAccSat:
    case Op::OpSUDotAccSat:
      AccumulatedDot(step, opcode != Op::OpUDotAccSat, opcode == Op::OpSDotAccSat);
      return true;
    case Op::OpIAddCarry:
    case Op::OpISubBorrow:
    case Op::OpUMulExtended:
    case Op::OpSMulExtended:
      Widen(step);
      return true;
    case Op::OpAny:
    case Op::OpAll: {
      const bool decisive = opcode == Op::OpAny;
      const bool found =
          llvm::any_of(step.Operand(0).cells, [&](const Cell& it) { return it.bits == decisive; });
      step.Result()[0] = {found == decisive, step.Operand(0).Undefined()};
      return true;
    }
    default:
      return ExecuteConversion(step) || ExecuteAddress(step) || ByComponent(step);
  }
}

}  // namespace weft::sim
