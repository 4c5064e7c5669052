// GLSL.std.450. Functions are computed as doubles and rounded
// once, so they are more exact than a device need be. Non-semantic instructions do nothing.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <string_view>

#include "pipeline/execute/sim/machine.h"
#include "pipeline/maths/maths.h"
#include "pipeline/spirv/grammar.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace weft::sim {
namespace {

constexpr size_t kFirst = 2;  // the first argument follows the set and the number

struct Arguments {
  explicit Arguments(const Step& step)
      : x(step.Operand(kFirst)),
        y(step.Operand(kFirst + 1)),
        z(step.Operand(kFirst + 2)),
        result(step.Result()) {}

  Row x, y, z, result;
};

double SmoothStep(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

std::optional<double> OfFloats(uint32_t number, const Arguments& in, size_t i) {
  const double x = in.x.Float(i), y = in.y.Float(i), z = in.z.Float(i);
  switch (number) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven:
      return std::nearbyint(x);
    case GLSLstd450Trunc:
      return std::trunc(x);
    case GLSLstd450FAbs:
      return std::abs(x);
    case GLSLstd450FSign:
      return (x > 0) - (x < 0);
    case GLSLstd450Floor:
      return std::floor(x);
    case GLSLstd450Ceil:
      return std::ceil(x);
    case GLSLstd450Fract:
      return x - std::floor(x);
    case GLSLstd450Radians:
      return x * std::numbers::pi / 180;
    case GLSLstd450Degrees:
      return x * 180 / std::numbers::pi;
    case GLSLstd450Sin:
      return maths::Sin(x);
    case GLSLstd450Cos:
      return maths::Cos(x);
    case GLSLstd450Tan:
      return maths::Tan(x);
    case GLSLstd450Asin:
      return maths::Asin(x);
    case GLSLstd450Acos:
      return maths::Acos(x);
    case GLSLstd450Atan:
      return maths::Atan(x);
    case GLSLstd450Sinh:
      return maths::Sinh(x);
    case GLSLstd450Cosh:
      return maths::Cosh(x);
    case GLSLstd450Tanh:
      return maths::Tanh(x);
    case GLSLstd450Asinh:
      return maths::Asinh(x);
    case GLSLstd450Acosh:
      return maths::Acosh(x);
    case GLSLstd450Atanh:
      return maths::Atanh(x);
    case GLSLstd450Atan2:
      return maths::Atan2(x, y);
    case GLSLstd450Pow:
      return maths::Pow(x, y);
    case GLSLstd450Exp:
      return maths::Exp(x);
    case GLSLstd450Log:
      return maths::Log(x);
    case GLSLstd450Exp2:
      return maths::Exp2(x);
    case GLSLstd450Log2:
      return maths::Log2(x);
    case GLSLstd450Sqrt:
      return std::sqrt(x);
    case GLSLstd450InverseSqrt:
      return 1 / std::sqrt(x);
    case GLSLstd450FMin:
    case GLSLstd450NMin:
      return std::fmin(x, y);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
      return std::fmax(x, y);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
      return std::fmin(std::fmax(x, y), z);
    case GLSLstd450FMix:
      return x * (1 - z) + y * z;
    case GLSLstd450Step:
      return y < x ? 0 : 1;
    case GLSLstd450SmoothStep:
      return SmoothStep(x, y, z);
    case GLSLstd450Fma:
      return maths::Fma(x, y, z);
    case GLSLstd450Ldexp:
      return std::ldexp(x, static_cast<int>(std::clamp<int64_t>(in.y.Signed(i), -4096, 4096)));
    default:
      return std::nullopt;
  }
}

std::optional<uint64_t> OfIntegers(uint32_t number, const Arguments& in, size_t i) {
  const uint64_t x = in.x.Unsigned(i), y = in.y.Unsigned(i), z = in.z.Unsigned(i);
  const int64_t sx = in.x.Signed(i), sy = in.y.Signed(i), sz = in.z.Signed(i);
  switch (number) {
    case GLSLstd450SAbs:
      return sx < 0 ? -x : x;
    case GLSLstd450SSign:
      return (sx > 0) - (sx < 0);
    case GLSLstd450UMin:
      return std::min(x, y);
    case GLSLstd450UMax:
      return std::max(x, y);
    case GLSLstd450SMin:
      return std::min(sx, sy);
    case GLSLstd450SMax:
      return std::max(sx, sy);
    case GLSLstd450UClamp:
      return std::min(std::max(x, y), z);
    case GLSLstd450SClamp:
      return std::min(std::max(sx, sy), sz);
    case GLSLstd450FindILsb:
      return x == 0 ? -1 : std::countr_zero(x);
    case GLSLstd450FindUMsb:
      return 63 - std::countl_zero(x);
    case GLSLstd450FindSMsb:
      return 63 - std::countl_zero(static_cast<uint64_t>(sx < 0 ? ~sx : sx));
    default:
      return std::nullopt;
  }
}

// Which of its operands FMin gives for a NaN is undefined, as is a power of a negative number.
bool IsUndefined(uint32_t number, const Arguments& in, size_t i) {
  if (number == GLSLstd450Pow) return in.x.Float(i) < 0;
  return (number == GLSLstd450FMin || number == GLSLstd450FMax || number == GLSLstd450FClamp) &&
         std::isunordered(in.x.Float(i), in.y.Float(i));
}

bool ByComponent(const Step& step, uint32_t number, const Arguments& in) {
  step.InheritByComponent(kFirst);
  for (size_t i = 0; i < in.result.size(); ++i) {
    if (const std::optional<uint64_t> bits = OfIntegers(number, in, i)) {
      in.result.SetInteger(i, *bits);
    } else if (const std::optional<double> value = OfFloats(number, in, i)) {
      in.result.SetFloat(i, *value);
      if (IsUndefined(number, in, i)) step.MakeUndefined(i);
    } else {
      return false;
    }
  }
  return true;
}

double Dot(const Row& a, const Row& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a.Float(i) * b.Float(i);
  return sum;
}

// The determinant of a square matrix without the rows and columns in two masks.
double Minor(const Row& matrix, size_t side, unsigned columns, unsigned rows) {
  const auto column = static_cast<size_t>(std::countr_one(columns));
  if (column >= side) return 1;
  double sum = 0, sign = 1;
  for (size_t row = 0; row < side; ++row) {
    if (rows >> row & 1) continue;
    sum += sign * matrix.Float(column * side + row) *
           Minor(matrix, side, columns | 1U << column, rows | 1U << row);
    sign = -sign;
  }
  return sum;
}

double Distance(const Row& a, const Row& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const double difference = a.Float(i) - b.Float(i);
    sum += difference * difference;
  }
  return std::sqrt(sum);
}

double Refract(const Arguments& in, size_t i) {
  const double cosine = Dot(in.x, in.y), eta = in.z.Float(0);
  const double k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? 0 : eta * in.x.Float(i) - (eta * cosine + std::sqrt(k)) * in.y.Float(i);
}

std::optional<double> OfWholes(uint32_t number, const Arguments& in, size_t side, size_t i) {
  const Row &x = in.x, &y = in.y;
  switch (number) {
    case GLSLstd450Length:
      return std::sqrt(Dot(x, x));
    case GLSLstd450Distance:
      return Distance(x, y);
    case GLSLstd450Normalize:
      return x.Float(i) / std::sqrt(Dot(x, x));
    case GLSLstd450Cross:
      return x.Float((i + 1) % 3) * y.Float((i + 2) % 3) -
             x.Float((i + 2) % 3) * y.Float((i + 1) % 3);
    case GLSLstd450FaceForward:
      return Dot(in.z, y) < 0 ? x.Float(i) : -x.Float(i);
    case GLSLstd450Reflect:
      return x.Float(i) - 2 * Dot(x, y) * y.Float(i);
    case GLSLstd450Refract:
      return Refract(in, i);
    case GLSLstd450Determinant:
      return Minor(x, side, 0, 0);
    case GLSLstd450MatrixInverse:
      return ((i / side + i % side) % 2 != 0 ? -1 : 1) *
             Minor(x, side, 1U << i % side, 1U << i / side) / Minor(x, side, 0, 0);
    default:
      return std::nullopt;
  }
}

struct Packing {
  uint32_t pack, unpack, width;
  enum : uint8_t { kSnorm, kUnorm, kHalf, kBits } format;
};

constexpr Packing kPackings[] = {
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, Packing::kSnorm},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, Packing::kUnorm},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, Packing::kSnorm},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, Packing::kUnorm},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, Packing::kHalf},
    {GLSLstd450PackDouble2x32, GLSLstd450UnpackDouble2x32, 32, Packing::kBits},
};

double Scale(const Packing& packing) {
  return static_cast<double>(llvm::maxUIntN(packing.width - (packing.format == Packing::kSnorm)));
}

void Pack(const Packing& packing, const Arguments& in) {
  for (size_t i = 0; i < in.x.size(); ++i) {
    uint64_t field = in.x.Unsigned(i);
    if (packing.format == Packing::kHalf) {
      field = spirv::FloatBits(in.x.Float(i), 16);
    } else if (packing.format != Packing::kBits) {
      const double least = packing.format == Packing::kSnorm ? -1 : 0;
      field = std::llrint(std::fmin(std::fmax(in.x.Float(i), least), 1) * Scale(packing));
    }
    in.result[0].bits |= (field & llvm::maxUIntN(packing.width)) << (i * packing.width);
  }
}

void Unpack(const Packing& packing, const Arguments& in) {
  for (size_t i = 0; i < in.result.size(); ++i) {
    const uint64_t field = in.x.Unsigned(0) >> (i * packing.width) & llvm::maxUIntN(packing.width);
    const int64_t value = packing.format == Packing::kSnorm
                              ? llvm::SignExtend64(field, packing.width)
                              : static_cast<int64_t>(field);
    if (packing.format == Packing::kBits) {
      in.result.SetInteger(i, field);
    } else if (packing.format == Packing::kHalf) {
      in.result.SetFloat(i, spirv::FloatValue(field, 16));
    } else {
      in.result.SetFloat(i, std::max(static_cast<double>(value) / Scale(packing), -1.0));
    }
  }
}

// Modf and Frexp give their second part in a struct, or through a pointer.
void Split(const Step& step, const Arguments& in, bool is_modf, bool in_struct) {
  const size_t size = in.x.size();
  const Type& second_type =
      in_struct ? *step.ResultType().members.back().type : *step.TypeAt(kFirst + 1).element;
  llvm::SmallVector<Cell, 4> second(size);
  for (size_t i = 0; i < size; ++i) {
    double whole = 0;
    int exponent = 0;
    const double first =
        is_modf ? std::modf(in.x.Float(i), &whole) : std::frexp(in.x.Float(i), &exponent);
    in.result[i] = {spirv::FloatBits(first, in.x.width), in.x[i].undefined};
    second[i] = {is_modf ? spirv::FloatBits(whole, in.x.width)
                         : exponent & llvm::maxUIntN(second_type.width),
                 in.x[i].undefined};
    if (in_struct) in.result[size + i] = second[i];
  }
  if (!in_struct) Store(step, in.y[0], second_type, second);
}

bool ExecuteGlsl(const Step& step, uint32_t number) {
  const Arguments in(step);
  if (ByComponent(step, number, in)) return true;
  step.InheritFromAll(kFirst);
  for (const Packing& packing : kPackings) {
    if (number != packing.pack && number != packing.unpack) continue;
    (number == packing.pack ? Pack : Unpack)(packing, in);
    return true;
  }
  switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
      Split(step, in, /*is_modf=*/true, number == GLSLstd450ModfStruct);
      return true;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
      Split(step, in, /*is_modf=*/false, number == GLSLstd450FrexpStruct);
      return true;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:  // the only one is at the centre
      Load(step, in.x[0], step.ResultType(), in.result.cells);
      return true;
    case GLSLstd450InterpolateAtOffset:
      Load(step, in.x[0], step.ResultType(), in.result.cells);
      // Without a rectangle, a thread's input is the same all over its pixel.
      if (const Resource* input = ObjectOf(step.machine, in.x[0]).resource;
          input && step.machine.job.pixels && !input->bytes->empty()) {
        Interpolate(step, *input, OffsetOf(in.x[0]) / (in.result.width / 8),
                    {in.y.Float(0), in.y.Float(1)}, in.result.cells);
      }
      return true;
    default:
      for (size_t i = 0; i < in.result.size(); ++i) {
        const std::optional<double> value = OfWholes(number, in, step.TypeAt(kFirst).count, i);
        if (!value) return false;
        in.result.SetFloat(i, *value);
      }
      return true;
  }
}

}  // namespace

bool ExecuteExtended(const Step& step) {
  if (step.at.opcode != Op::OpExtInst) return false;
  const std::string_view set = spirv::StringAt(step.machine.definitions[step.Word(0)], 0);
  if (set == "NonSemantic.DebugPrintf") Print(step);
  if (set.starts_with("NonSemantic.")) return true;
  const std::optional<spirv::ExtendedSet> known = spirv::FindExtendedSet(set);
  if (!known || !(known == spirv::ExtendedSet::kGlsl ? ExecuteGlsl(step, step.Word(1))
                                                     : ExecuteOpenCl(step, step.Word(1)))) {
    step.machine.Fail("the simulator cannot run instruction " + llvm::Twine(step.Word(1)) + " of " +
                      set);
  }
  return true;
}

}  // namespace weft::sim
