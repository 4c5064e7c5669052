// OpenCL.std. Functions are computed as doubles and rounded once, so they are more exact than a
// device need be. Only the error and gamma functions are the host's.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <utility>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"
#include "pipeline/maths/maths.h"
#include "spirv/unified1/OpenCL.std.h"

namespace weft::sim {
namespace {

using namespace OpenCLLIB;  // NOLINT(google-build-using-namespace): the instructions' numbers
using std::numbers::pi;

constexpr size_t kFirst = 2;  // the first argument follows the set and the number

struct Arguments {
  explicit Arguments(const sim::Step& step)
      : x(step.Operand(kFirst)),
        y(step.Operand(kFirst + 1)),
        z(step.Operand(kFirst + 2)),
        result(step.Result()) {}

  Row x, y, z, result;
};

// Exact at the multiples of one half.
double SinPi(double x) {
  const double turn = std::remainder(x, 2);
  const double folded = std::abs(turn) > 0.5 ? std::copysign(1.0, turn) - turn : turn;
  return folded == 0 ? std::copysign(0.0, x) : maths::Sin(pi * folded);
}
double CosPi(double x) { return maths::Sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

double Root(double x, int64_t degree) {
  const bool is_odd = degree % 2 != 0;
  if (degree == 0 || (x < 0 && !is_odd)) return NAN;
  const double root = maths::Pow(std::abs(x), 1 / static_cast<double>(degree));
  return is_odd ? std::copysign(root, x) : root;
}

// Unlike pow, it has no value where exp(y * log(x)) has none.
double PositivePower(double x, double y) {
  return std::isnan(y * maths::Log(x)) ? NAN : maths::Pow(std::abs(x), y);
}

// Going through a double would round twice.
double FloatFma(double x, double y, double z) {
  const auto narrow = [](double it) { return llvm::APFloat(static_cast<float>(it)); };
  llvm::APFloat result = narrow(x);
  result.fusedMultiplyAdd(narrow(y), narrow(z), llvm::APFloat::rmNearestTiesToEven);
  return result.convertToDouble();
}

double NextAfter(const Arguments& in, size_t i) {
  const double x = in.x.Float(i), y = in.y.Float(i);
  if (std::isunordered(x, y)) return NAN;
  if (x == y) return y;
  if (x == 0) return std::copysign(spirv::FloatValue(1, in.x.width), y);
  return spirv::FloatValue(in.x.Unsigned(i) + ((y > x) == (x > 0) ? 1 : -1), in.x.width);
}

std::optional<double> OfOneFloat(uint32_t number, double x) {
  switch (number) {
    case Acos:
      return maths::Acos(x);
    case Acosh:
      return maths::Acosh(x);
    case Acospi:
      return maths::Acos(x) / pi;
    case Asin:
      return maths::Asin(x);
    case Asinh:
      return maths::Asinh(x);
    case Asinpi:
      return maths::Asin(x) / pi;
    case Atan:
      return maths::Atan(x);
    case Atanh:
      return maths::Atanh(x);
    case Atanpi:
      return maths::Atan(x) / pi;
    case Cbrt:
      return maths::Cbrt(x);
    case Ceil:
      return std::ceil(x);
    case Cos:
    case Half_cos:
    case Native_cos:
      return maths::Cos(x);
    case Cosh:
      return maths::Cosh(x);
    case Cospi:
      return CosPi(x);
    case Degrees:
      return x * 180 / pi;
    case Erf:
      return maths::Erf(x);
    case Erfc:
      return maths::Erfc(x);
    case Exp:
    case Half_exp:
    case Native_exp:
      return maths::Exp(x);
    case Exp2:
    case Half_exp2:
    case Native_exp2:
      return maths::Exp2(x);
    case Exp10:
    case Half_exp10:
    case Native_exp10:
      return maths::Exp10(x);
    case Expm1:
      return maths::Expm1(x);
    case Fabs:
      return std::abs(x);
    case Floor:
      return std::floor(x);
    case Lgamma:
      return maths::LogGamma(x);
    case Log:
    case Half_log:
    case Native_log:
      return maths::Log(x);
    case Log2:
    case Half_log2:
    case Native_log2:
      return maths::Log2(x);
    case Log10:
    case Half_log10:
    case Native_log10:
      return maths::Log10(x);
    case Log1p:
      return maths::Log1p(x);
    case Logb:
      return std::logb(x);
    case Nan:
      return NAN;
    case Radians:
      return x * pi / 180;
    case Half_recip:
    case Native_recip:
      return 1 / x;
    case Rint:
      return std::nearbyint(x);
    case Round:
      return std::round(x);
    case Rsqrt:
    case Half_rsqrt:
    case Native_rsqrt:
      return 1 / std::sqrt(x);
    case Sign:
      return std::isnan(x) ? 0 : std::copysign(x != 0 ? 1.0 : 0.0, x);
    case Sin:
    case Half_sin:
    case Native_sin:
      return maths::Sin(x);
    case Sinh:
      return maths::Sinh(x);
    case Sinpi:
      return SinPi(x);
    case Sqrt:
    case Half_sqrt:
    case Native_sqrt:
      return std::sqrt(x);
    case Tan:
    case Half_tan:
    case Native_tan:
      return maths::Tan(x);
    case Tanh:
      return maths::Tanh(x);
    case Tanpi:
      return SinPi(x) / CosPi(x);
    case Tgamma:
      return maths::Gamma(x);
    case Trunc:
      return std::trunc(x);
    default:
      return std::nullopt;
  }
}

std::optional<double> OfFloats(uint32_t number, const Arguments& in, size_t i) {
  const double x = in.x.Float(i), y = in.y.Float(i), z = in.z.Float(i);
  switch (number) {
    case Atan2:
      return maths::Atan2(x, y);
    case Atan2pi:
      return maths::Atan2(x, y) / pi;
    case Copysign:
      return std::copysign(x, y);
    case Half_divide:
    case Native_divide:
      return x / y;
    case FClamp:
      return std::fmin(std::fmax(x, y), z);
    case Fdim:
      return std::fdim(x, y);
    case Fma:
    case Mad:
      return in.x.width == 32 ? FloatFma(x, y, z) : maths::Fma(x, y, z);
    case Fmax:
    case FMax_common:
      return std::fmax(x, y);
    case Fmin:
    case FMin_common:
      return std::fmin(x, y);
    case Fmod:
      return std::fmod(x, y);
    case Hypot:
      return maths::Hypot(x, y);
    case Ldexp:
      return std::ldexp(x, static_cast<int>(in.y.Signed(i)));
    case Maxmag:
      return std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : std::fmax(x, y);
    case Minmag:
      return std::abs(x) < std::abs(y) ? x : std::abs(y) < std::abs(x) ? y : std::fmin(x, y);
    case Mix:
      return x + (y - x) * z;
    case Nextafter:
      return NextAfter(in, i);
    case Pow:
      return maths::Pow(x, y);
    case Pown:
      return maths::Pow(x, static_cast<double>(in.y.Signed(i)));
    case Powr:
    case Half_powr:
    case Native_powr:
      return PositivePower(x, y);
    case Remainder:
      return std::remainder(x, y);
    case Rootn:
      return Root(x, in.y.Signed(i));
    case Smoothstep: {
      const double t = std::clamp((z - x) / (y - x), 0.0, 1.0);
      return t * t * (3 - 2 * t);
    }
    case OpenCLLIB::Step:
      return y < x ? 0 : 1;
    default:
      return OfOneFloat(number, x);
  }
}

// The functions that have a signed and an unsigned form, on numbers too wide to overflow.
std::optional<uint64_t> OfWideIntegers(uint32_t number, const Arguments& in, size_t i) {
  constexpr uint32_t kSigned[] = {SAbs,     SAbs_diff, SAdd_sat, SHadd,   SRhadd,   SClamp, SMad_hi,
                                  SMad_sat, SMax,      SMin,     SMul_hi, SSub_sat, SMad24, SMul24};
  const bool is_signed = llvm::is_contained(kSigned, number);
  const uint32_t width = in.x.width;
  const auto widen = [&](const Row& row) {
    const llvm::APInt bits(row.width, row.Unsigned(i));
    return is_signed ? bits.sext(2 * 64 + 2) : bits.zext(2 * 64 + 2);
  };
  const auto cut = [&](const llvm::APInt& it) { return it.trunc(width).getZExtValue(); };
  const auto saturate = [&](const llvm::APInt& it) {
    return is_signed ? cut(it.truncSSat(width)) : it.isNegative() ? 0 : cut(it.truncUSat(width));
  };
  using llvm::APIntOps::smax, llvm::APIntOps::smin;
  const llvm::APInt x = widen(in.x), y = widen(in.y), z = widen(in.z);
  switch (number) {
    case SAbs:
    case UAbs:
      return cut(x.abs());
    case SAbs_diff:
    case UAbs_diff:
      return cut((x - y).abs());
    case SAdd_sat:
    case UAdd_sat:
      return saturate(x + y);
    case SSub_sat:
    case USub_sat:
      return saturate(x - y);
    case SMad_sat:
    case UMad_sat:
      return saturate(x * y + z);
    case SHadd:
    case UHadd:
      return cut((x + y).ashr(1));
    case SRhadd:
    case URhadd:
      return cut((x + y + 1).ashr(1));
    case SMax:
    case UMax:
      return cut(smax(x, y));
    case SMin:
    case UMin:
      return cut(smin(x, y));
    case SClamp:
    case UClamp:
      return cut(smin(smax(x, y), z));
    case SMul_hi:
    case UMul_hi:
      return cut((x * y).ashr(width));
    case SMad_hi:
    case UMad_hi:
      return cut((x * y).ashr(width) + z);
    case SMul24:
    case UMul24:
      return cut(x * y);
    case SMad24:
    case UMad24:
      return cut(x * y + z);
    default:
      return std::nullopt;
  }
}

std::optional<uint64_t> OfBits(uint32_t number, const Arguments& in, size_t i) {
  const uint64_t x = in.x.Unsigned(i), y = in.y.Unsigned(i), z = in.z.Unsigned(i);
  const uint32_t width = in.x.width;
  switch (number) {
    case Bitselect:
      return (x & ~z) | (y & z);
    case Clz:
      return std::countl_zero(x) - (64 - width);
    case Ctz:
      return std::min<uint32_t>(std::countr_zero(x), width);
    case Ilogb:
      return std::isnan(in.x.Float(i)) ? INT32_MAX
             : in.x.Float(i) == 0      ? INT32_MIN
                                       : std::ilogb(in.x.Float(i));
    case Popcount:
      return std::popcount(x);
    case Rotate:
      return llvm::APInt(width, x).rotl(y % width).getZExtValue();
    case S_Upsample:
    case U_Upsample:
      return x << width | y;
    default:
      return OfWideIntegers(number, in, i);
  }
}

bool ByComponent(const sim::Step& step, uint32_t number, const Arguments& in) {
  step.InheritByComponent(kFirst);
  for (size_t i = 0; i < in.result.size(); ++i) {
    if (const std::optional<double> value = OfFloats(number, in, i)) {
      in.result.SetFloat(i, *value);
    } else if (const std::optional<uint64_t> bits = OfBits(number, in, i)) {
      in.result.SetInteger(i, *bits);
    } else {
      return false;
    }
  }
  return true;
}

// The length of `a`, or of its difference from `b`.
double LengthOf(const Row& a, const Row* b = nullptr) {
  double length = 0;
  for (size_t i = 0; i < a.size(); ++i)
    length = maths::Hypot(length, a.Float(i) - (b ? b->Float(i) : 0));
  return length;
}

std::optional<double> OfWholes(uint32_t number, const Arguments& in, size_t i) {
  const Row &x = in.x, &y = in.y;
  switch (number) {
    case Length:
    case Fast_length:
      return LengthOf(x);
    case Distance:
    case Fast_distance:
      return LengthOf(x, &y);
    case Normalize:
    case Fast_normalize:
      return LengthOf(x) == 0 ? x.Float(i) : x.Float(i) / LengthOf(x);
    case Cross:
      return i == 3 ? 0
                    : x.Float((i + 1) % 3) * y.Float((i + 2) % 3) -
                          x.Float((i + 2) % 3) * y.Float((i + 1) % 3);
    default:
      return std::nullopt;
  }
}

// The result, and what goes through the last operand.
std::pair<double, double> TwoResults(uint32_t number, const Arguments& in, size_t i) {
  const double x = in.x.Float(i), y = in.y.Float(i);
  switch (number) {
    case Fract: {
      if (!std::isfinite(x)) return {std::isnan(x) ? x : std::copysign(0.0, x), x};
      const double below_one = spirv::FloatValue(spirv::FloatBits(1, in.x.width) - 1, in.x.width);
      return {std::fmin(x - std::floor(x), below_one), std::floor(x)};
    }
    case Modf:
      return {std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x), std::trunc(x)};
    case Sincos:
      return {maths::Sin(x), maths::Cos(x)};
    case Frexp: {
      int exponent = 0;
      const double mantissa = std::frexp(x, &exponent);
      return {mantissa, std::isfinite(x) ? exponent : 0};
    }
    case Lgamma_r:
      return {maths::LogGamma(x), x < 0 && std::fmod(std::floor(x), 2) != 0 ? -1 : 1};
    default: {
      // remquo gives the low seven bits of the quotient, where C promises three.
      const double rest = std::remainder(x, y);
      const double part = std::fmod(std::abs(x), 128 * std::abs(y));
      const double low =
          std::fmod(std::nearbyint((part - std::remainder(part, y)) / std::abs(y)), 128);
      return {rest, std::isnan(rest) ? 0 : std::copysign(low, x * y)};
    }
  }
}

void GiveTwoResults(const sim::Step& step, uint32_t number, const Arguments& in) {
  const size_t last = step.at.operands.size() - 1;
  const Type& type = *step.TypeAt(last).element;
  const bool is_float = number == Fract || number == Modf || number == Sincos;
  step.InheritByComponent(kFirst);
  llvm::SmallVector<Cell, 16> cells(in.result.cells.begin(), in.result.cells.end());
  const Row second = {cells, type.width};
  for (size_t i = 0; i < in.result.size(); ++i) {
    const auto [first, other] = TwoResults(number, in, i);
    in.result.SetFloat(i, first);
    if (is_float) {
      second.SetFloat(i, other);
    } else {
      second.SetInteger(i, static_cast<int64_t>(other));
    }
  }
  Store(step, step.Operand(last)[0], type, cells);
}

// select, shuffle and shuffle2: what is not chosen may be undefined.
void Choose(uint32_t number, const Arguments& in) {
  const Row& mask = number == Shuffle ? in.y : in.z;
  for (size_t i = 0; i < in.result.size(); ++i) {
    if (number == Select) {
      const bool is_set = mask.size() == 1 ? mask.Unsigned(i) != 0 : mask.Signed(i) < 0;
      in.result[i] = is_set ? in.y[i] : in.x[i];
    } else {
      const uint64_t index = mask.Unsigned(i) % (in.x.size() * (number == Shuffle ? 1 : 2));
      in.result[i] = index < in.x.size() ? in.x[index] : in.y[index - in.x.size()];
    }
    if (mask[i].undefined != 0) in.result[i].undefined = mask[i].undefined;
  }
}

// The address of a component, where the operand `offset` counts vectors and a pointer to scalars
// follows it. An aligned vector of three takes the room of four.
Cell ComponentAt(const sim::Step& step, size_t offset, const Row& vector, size_t component) {
  const uint32_t number = step.Word(1);
  const bool is_aligned =
      number == Vloada_halfn || number == Vstorea_halfn || number == Vstorea_halfn_r;
  const uint64_t room = is_aligned ? std::bit_ceil(vector.size()) : vector.size();
  const Row index = step.Operand(offset);
  Cell pointer = Advance(step.Operand(offset + 1)[0], (index.Signed(0) * room + component) *
                                                          step.TypeAt(offset + 1).element->size);
  pointer.undefined = std::max(pointer.undefined, index[0].undefined);
  return pointer;
}

void LoadVector(const sim::Step& step, const Row& vector) {
  const Type& stored = *step.TypeAt(kFirst + 1).element;
  for (size_t i = 0; i < vector.size(); ++i) {
    Load(step, ComponentAt(step, kFirst, vector, i), stored, {&vector[i], 1});
    if (stored.width != vector.width)
      vector.SetFloat(i, spirv::FloatValue(vector[i].bits, stored.width));
  }
}

// A rounding mode may follow the pointer, and is otherwise RTE, which is 0.
void StoreVector(const sim::Step& step, const Row& vector) {
  const Type& stored = *step.TypeAt(kFirst + 2).element;
  const auto mode = static_cast<spv::FPRoundingMode>(step.Word(kFirst + 3));
  for (size_t i = 0; i < vector.size(); ++i) {
    Cell cell = vector[i];
    if (stored.width != vector.width) cell.bits = RoundedBits(vector.Float(i), stored.width, mode);
    Store(step, ComponentAt(step, kFirst + 1, vector, i), stored, {&cell, 1});
  }
}

}  // namespace

bool ExecuteOpenCl(const sim::Step& step, uint32_t number) {
  const Arguments in(step);
  switch (number) {
    case Vloadn:
    case Vload_half:
    case Vload_halfn:
    case Vloada_halfn:
      LoadVector(step, in.result);
      return true;
    case Vstoren:
    case Vstore_half:
    case Vstore_half_r:
    case Vstore_halfn:
    case Vstore_halfn_r:
    case Vstorea_halfn:
    case Vstorea_halfn_r:
      StoreVector(step, in.x);
      return true;
    case Fract:
    case Modf:
    case Sincos:
    case Frexp:
    case Lgamma_r:
    case Remquo:
      GiveTwoResults(step, number, in);
      return true;
    case Select:
    case Shuffle:
    case Shuffle2:
      Choose(number, in);
      return true;
    case Printf:
      PrintInKernel(step);
      in.result[0] = {};
      return true;
    case Prefetch:
      return true;
    default:
      break;
  }
  if (!OfWholes(number, in, 0)) return ByComponent(step, number, in);
  step.InheritFromAll(kFirst);
  for (size_t i = 0; i < in.result.size(); ++i)
    in.result.SetFloat(i, OfWholes(number, in, i).value_or(0));
  return true;
}

}  // namespace weft::sim
