// Operations fold in double precision and round once to their result type. A result that is not
// finite does not fold, since there devices differ from the host and from each other.

#include "pipeline/ir/fold.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <string_view>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DerivedTypes.h"

namespace weft {
namespace {

using llvm::APInt;
using llvm::Constant;
using Operands = llvm::ArrayRef<Constant*>;
using Numbers = llvm::SmallVector<double, 16>;

constexpr double kUndefined = NAN;
constexpr unsigned kMaxComponents = 16;

// The number of parts of a vector or an array, or 0 for any other type.
unsigned Length(llvm::Type* type) {
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : 0;
}

// Appends the scalars of a scalar, vector or matrix. Fails if one is not a `Scalar`.
template <typename Scalar>
bool Flatten(Constant* constant, llvm::SmallVectorImpl<Scalar*>& scalars, unsigned depth = 0) {
  const unsigned length = Length(constant->getType());
  if (length == 0) return scalars.emplace_back(llvm::dyn_cast<Scalar>(constant)) != nullptr;
  if (length > kMaxComponents || depth == 2) return false;
  for (unsigned i = 0; i < length; ++i) {
    Constant* part = constant->getAggregateElement(i);
    if (part == nullptr || !Flatten(part, scalars, depth + 1)) return false;
  }
  return true;
}

// The reverse: takes the scalars of a `type` from the front of `scalars`.
Constant* Assemble(llvm::Type* type, Operands& scalars) {
  const unsigned length = Length(type);
  if (length == 0) {
    return scalars.empty() || scalars.front()->getType() != type ? nullptr
                                                                 : scalars.consume_front();
  }
  llvm::SmallVector<Constant*, 4> parts;
  for (unsigned i = 0; i < length; ++i) {
    if (parts.emplace_back(Assemble(type->getContainedType(0), scalars)) == nullptr) return nullptr;
  }
  if (type->isVectorTy()) return llvm::ConstantVector::get(parts);
  return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), parts);
}

llvm::Type* ScalarType(llvm::Type* type) {
  return (type->isArrayTy() ? type->getArrayElementType() : type)->getScalarType();
}

std::optional<Numbers> ToNumbers(Constant* constant) {
  llvm::SmallVector<llvm::ConstantFP*, 16> scalars;
  if (!Flatten(constant, scalars)) return std::nullopt;
  Numbers numbers;
  for (const llvm::ConstantFP* scalar : scalars) {
    llvm::APFloat value = scalar->getValueAPF();
    bool inexact = false;
    value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &inexact);
    if (!value.isFinite()) return std::nullopt;
    numbers.push_back(value.convertToDouble());
  }
  return numbers;
}

Constant* FromNumbers(llvm::Type* type, llvm::ArrayRef<double> numbers) {
  llvm::Type* scalar = ScalarType(type);
  llvm::SmallVector<Constant*, 16> scalars;
  for (const double number : numbers) {
    if (!std::isfinite(number)) return nullptr;
    if (scalar->isFloatingPointTy()) {
      scalars.push_back(llvm::ConstantFP::get(scalar, number));
    } else if (scalar->isIntegerTy() && std::abs(number) <= 1) {  // a sign or a truth value
      const APInt value(/*numBits=*/64, static_cast<int64_t>(number), /*isSigned=*/true);
      scalars.push_back(
          llvm::ConstantInt::get(scalar, value.sextOrTrunc(scalar->getIntegerBitWidth())));
    }
  }
  Operands rest = scalars;
  return Assemble(type, rest);
}

// Folds with a function of all the numbers in each of `kArity` operands.
template <unsigned kArity, Numbers (*kFunction)(const Numbers*)>
Constant* Whole(llvm::Type* result, Operands operands) {
  if (operands.size() != kArity) return nullptr;
  Numbers numbers[kArity];
  for (unsigned i = 0; i < kArity; ++i) {
    std::optional<Numbers> operand = ToNumbers(operands[i]);
    if (!operand) return nullptr;
    numbers[i] = *std::move(operand);
  }
  return FromNumbers(result, kFunction(numbers));
}

template <unsigned kArity, double (*kFunction)(const double*)>
Numbers ByComponent(const Numbers* operands) {
  Numbers results;
  for (size_t component = 0; component < operands[0].size(); ++component) {
    double arguments[kArity];
    for (unsigned i = 0; i < kArity; ++i) {
      if (component >= operands[i].size()) return {};
      arguments[i] = operands[i][component];
    }
    results.push_back(kFunction(arguments));
  }
  return results;
}

template <unsigned kArity, double (*kFunction)(const double*)>
constexpr auto kFloats = Whole<kArity, ByComponent<kArity, kFunction>>;

template <unsigned kArity, APInt (*kFunction)(const APInt*)>
Constant* Integers(llvm::Type* result, Operands operands) {
  if (operands.size() != kArity || !result->isIntOrIntVectorTy()) return nullptr;
  llvm::SmallVector<llvm::ConstantInt*, 4> scalars[kArity];
  for (unsigned i = 0; i < kArity; ++i) {
    if (operands[i]->getType() != operands[0]->getType()) return nullptr;
    if (!Flatten(operands[i], scalars[i])) return nullptr;
  }
  llvm::SmallVector<Constant*, 4> results;
  for (size_t component = 0; component < scalars[0].size(); ++component) {
    APInt arguments[kArity];
    for (unsigned i = 0; i < kArity; ++i) arguments[i] = scalars[i][component]->getValue();
    results.push_back(llvm::ConstantInt::get(
        result->getContext(), kFunction(arguments).sextOrTrunc(result->getScalarSizeInBits())));
  }
  Operands rest = results;
  return Assemble(result, rest);
}

double Dot(const Numbers& a, const Numbers& b) {
  if (a.size() != b.size()) return kUndefined;
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers DotProduct(const Numbers* x) { return {Dot(x[0], x[1])}; }
Numbers VectorLength(const Numbers* x) { return {std::sqrt(Dot(x[0], x[0]))}; }

Numbers Distance(const Numbers* x) {
  const Numbers difference = ByComponent<2, [](const double* v) { return v[0] - v[1]; }>(x);
  return VectorLength(&difference);
}

Numbers Scale(Numbers numbers, double factor) {
  for (double& number : numbers) number *= factor;
  return numbers;
}

Numbers Normalize(const Numbers* x) { return Scale(x[0], 1 / VectorLength(x)[0]); }
Numbers TimesScalar(const Numbers* x) { return Scale(x[0], x[1][0]); }

Numbers Cross(const Numbers* x) {
  const Numbers& a = x[0];
  const Numbers& b = x[1];
  if (a.size() != 3 || b.size() != 3) return {};
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// HLSL's `mul`: a vector is a row on the left and a column on the right.
Constant* Multiply(llvm::Type* result, Operands operands) {
  if (operands.size() != 2) return nullptr;
  const std::optional<Numbers> left = ToNumbers(operands[0]);
  const std::optional<Numbers> right = ToNumbers(operands[1]);
  const unsigned inner = Length(operands[1]->getType());
  if (!left || !right || inner == 0 || left->size() % inner != 0) return nullptr;
  const size_t columns = right->size() / inner;
  Numbers product(left->size() / inner * columns, 0.0);
  for (size_t i = 0; i < product.size(); ++i) {
    for (size_t k = 0; k < inner; ++k) {
      product[i] += (*left)[i / columns * inner + k] * (*right)[k * columns + i % columns];
    }
  }
  return FromNumbers(result, product);
}

// SPIR-V's products see HLSL's rows as columns.
Constant* MultiplyTransposed(llvm::Type* result, Operands operands) {
  return operands.size() == 2 ? Multiply(result, {operands[1], operands[0]}) : nullptr;
}

Constant* Transpose(llvm::Type* result, Operands operands) {
  llvm::SmallVector<Constant*, 16> scalars;
  if (operands.size() != 1 || !Flatten(operands[0], scalars)) return nullptr;
  const unsigned rows = std::max(Length(operands[0]->getType()), 1U);
  llvm::SmallVector<Constant*, 16> transposed;
  for (size_t i = 0; i < scalars.size(); ++i) {
    transposed.push_back(scalars[i % rows * (scalars.size() / rows) + i / rows]);
  }
  Operands rest = transposed;
  return Assemble(result, rest);
}

template <bool kAll>
Constant* Vote(llvm::Type* result, Operands operands) {
  llvm::SmallVector<Constant*, 16> scalars;
  if (operands.size() != 1 || !result->isIntegerTy(1) || !Flatten(operands[0], scalars)) {
    return nullptr;
  }
  for (const Constant* scalar : scalars) {
    if (!llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(scalar)) return nullptr;
    if (scalar->isZeroValue() == kAll) return llvm::ConstantInt::getBool(result, !kAll);
  }
  return llvm::ConstantInt::getBool(result, kAll);
}

Constant* JoinWords(llvm::Type* result, Operands operands) {
  llvm::SmallVector<llvm::ConstantInt*, 4> low, high;
  if (operands.size() != 2 || !Flatten(operands[0], low) || !Flatten(operands[1], high))
    return nullptr;
  llvm::SmallVector<Constant*, 4> doubles;
  for (size_t i = 0; i < std::min(low.size(), high.size()); ++i) {
    const APInt bits =
        high[i]->getValue().zextOrTrunc(32).concat(low[i]->getValue().zextOrTrunc(32));
    doubles.push_back(llvm::ConstantFP::get(result->getContext(),
                                            llvm::APFloat(llvm::APFloat::IEEEdouble(), bits)));
  }
  Operands rest = doubles;
  return Assemble(result, rest);
}

// An undefined value is no constant to SPIR-V, so it becomes zero.
Constant* Immediate(llvm::Type* result, Operands operands) {
  if (operands.size() != 1 || operands[0]->getType() != result) return nullptr;
  return Constant::replaceUndefsWith(
      operands[0],
      Constant::getNullValue(llvm::isa<llvm::UndefValue>(operands[0]) ? result
                                                                      : result->getScalarType()));
}

double Clamp(double x, double low, double high) { return std::min(std::max(x, low), high); }

double SmoothStep(const double* x) {
  if (x[0] == x[1]) return kUndefined;
  const double t = Clamp((x[2] - x[0]) / (x[1] - x[0]), 0, 1);
  return t * t * (3 - 2 * t);
}

double Power(const double* x) {
  return x[0] < 0 || (x[0] == 0 && x[1] <= 0) ? kUndefined : std::pow(x[0], x[1]);
}

APInt Word(int value) { return {/*numBits=*/32, static_cast<uint64_t>(value), /*isSigned=*/true}; }
APInt HighestBit(const APInt& x) { return Word(static_cast<int>(x.getActiveBits()) - 1); }
APInt LowestBit(const APInt& x) {
  return Word(x.isZero() ? -1 : static_cast<int>(x.countr_zero()));
}
APInt Sign(const APInt& x) { return Word(x.isNegative() ? -1 : static_cast<int>(!x.isZero())); }

struct Row {
  std::string_view operation;    // after "hlsl."
  std::string_view instruction;  // after "spirv."
  Constant* (*fold)(llvm::Type* result, Operands operands);
};

#define FLOATS(arity, value) kFloats<arity, [](const double* x) -> double { return value; }>
#define INTEGERS(arity, value) Integers<arity, [](const APInt* x) -> APInt { return value; }>

using llvm::APIntOps::smax, llvm::APIntOps::smin, llvm::APIntOps::umax, llvm::APIntOps::umin;

constexpr Row kRows[] = {
    {"immediate", "", Immediate},
    {"acos", "GLSL.Acos", FLOATS(1, std::acos(x[0]))},
    {"asin", "GLSL.Asin", FLOATS(1, std::asin(x[0]))},
    {"atan", "GLSL.Atan", FLOATS(1, std::atan(x[0]))},
    {"atan2", "GLSL.Atan2",
     FLOATS(2, x[0] == 0 && x[1] == 0 ? kUndefined : std::atan2(x[0], x[1]))},
    {"ceil", "GLSL.Ceil", FLOATS(1, std::ceil(x[0]))},
    {"cos", "GLSL.Cos", FLOATS(1, std::cos(x[0]))},
    {"cosh", "GLSL.Cosh", FLOATS(1, std::cosh(x[0]))},
    {"degrees", "GLSL.Degrees", FLOATS(1, x[0] * 180 / std::numbers::pi)},
    {"exp", "GLSL.Exp", FLOATS(1, std::exp(x[0]))},
    {"exp2", "GLSL.Exp2", FLOATS(1, std::exp2(x[0]))},
    {"fabs", "GLSL.FAbs", FLOATS(1, std::abs(x[0]))},
    {"fclamp", "GLSL.NClamp", FLOATS(3, Clamp(x[0], x[1], x[2]))},
    {"", "GLSL.FClamp", FLOATS(3, Clamp(x[0], x[1], x[2]))},
    {"floor", "GLSL.Floor", FLOATS(1, std::floor(x[0]))},
    {"fma", "GLSL.Fma", FLOATS(3, std::fma(x[0], x[1], x[2]))},
    {"fmad", "", FLOATS(3, std::fma(x[0], x[1], x[2]))},
    {"fmax", "GLSL.NMax", FLOATS(2, std::max(x[0], x[1]))},
    {"", "GLSL.FMax", FLOATS(2, std::max(x[0], x[1]))},
    {"fmin", "GLSL.NMin", FLOATS(2, std::min(x[0], x[1]))},
    {"", "GLSL.FMin", FLOATS(2, std::min(x[0], x[1]))},
    {"frac", "GLSL.Fract", FLOATS(1, x[0] - std::floor(x[0]))},
    {"fsign", "GLSL.FSign", FLOATS(1, (x[0] > 0) - (x[0] < 0))},
    {"isinf", "OpIsInf", FLOATS(1, std::isinf(x[0]))},
    {"isnan", "OpIsNan", FLOATS(1, std::isnan(x[0]))},
    {"lerp", "GLSL.FMix", FLOATS(3, x[0] * (1 - x[2]) + x[1] * x[2])},
    {"log", "GLSL.Log", FLOATS(1, std::log(x[0]))},
    {"log10", "", FLOATS(1, std::log10(x[0]))},
    {"log2", "GLSL.Log2", FLOATS(1, std::log2(x[0]))},
    {"pow", "GLSL.Pow", kFloats<2, Power>},
    {"radians", "GLSL.Radians", FLOATS(1, x[0] * std::numbers::pi / 180)},
    {"round", "GLSL.RoundEven", FLOATS(1, std::nearbyint(x[0]))},
    {"rsqrt", "GLSL.InverseSqrt", FLOATS(1, 1 / std::sqrt(x[0]))},
    {"saturate", "", FLOATS(1, Clamp(x[0], 0, 1))},
    {"sin", "GLSL.Sin", FLOATS(1, std::sin(x[0]))},
    {"sinh", "GLSL.Sinh", FLOATS(1, std::sinh(x[0]))},
    {"smoothstep", "GLSL.SmoothStep", kFloats<3, SmoothStep>},
    {"sqrt", "GLSL.Sqrt", FLOATS(1, std::sqrt(x[0]))},
    {"step", "GLSL.Step", FLOATS(2, x[1] >= x[0])},
    {"tan", "GLSL.Tan", FLOATS(1, std::tan(x[0]))},
    {"tanh", "GLSL.Tanh", FLOATS(1, std::tanh(x[0]))},
    {"trunc", "GLSL.Trunc", FLOATS(1, std::trunc(x[0]))},

    {"cross", "GLSL.Cross", Whole<2, Cross>},
    {"distance", "GLSL.Distance", Whole<2, Distance>},
    {"fdot", "OpDot", Whole<2, DotProduct>},
    {"length", "GLSL.Length", Whole<1, VectorLength>},
    {"normalize", "GLSL.Normalize", Whole<1, Normalize>},
    {"scale_matrix", "OpMatrixTimesScalar", Whole<2, TimesScalar>},
    {"mul", "", Multiply},
    {"", "OpMatrixTimesMatrix", MultiplyTransposed},
    {"", "OpMatrixTimesVector", MultiplyTransposed},
    {"", "OpVectorTimesMatrix", MultiplyTransposed},
    {"transpose", "OpTranspose", Transpose},
    {"all", "OpAll", Vote<true>},
    {"any", "OpAny", Vote<false>},

    {"asdouble", "", JoinWords},
    {"countbits", "OpBitCount", INTEGERS(1, Word(static_cast<int>(x[0].popcount())))},
    {"firstbitlow", "GLSL.FindILsb", INTEGERS(1, LowestBit(x[0]))},
    {"reversebits", "OpBitReverse", INTEGERS(1, x[0].reverseBits())},
    {"sabs", "GLSL.SAbs", INTEGERS(1, x[0].abs())},
    {"sclamp", "GLSL.SClamp", INTEGERS(3, smin(smax(x[0], x[1]), x[2]))},
    {"sfirstbithigh", "GLSL.FindSMsb", INTEGERS(1, HighestBit(x[0].isNegative() ? ~x[0] : x[0]))},
    {"smad", "", INTEGERS(3, x[0] * x[1] + x[2])},
    {"smax", "GLSL.SMax", INTEGERS(2, smax(x[0], x[1]))},
    {"smin", "GLSL.SMin", INTEGERS(2, smin(x[0], x[1]))},
    {"ssign", "GLSL.SSign", INTEGERS(1, Sign(x[0]))},
    {"uclamp", "GLSL.UClamp", INTEGERS(3, umin(umax(x[0], x[1]), x[2]))},
    {"ufirstbithigh", "GLSL.FindUMsb", INTEGERS(1, HighestBit(x[0]))},
    {"umad", "", INTEGERS(3, x[0] * x[1] + x[2])},
    {"umax", "GLSL.UMax", INTEGERS(2, umax(x[0], x[1]))},
    {"umin", "GLSL.UMin", INTEGERS(2, umin(x[0], x[1]))},
};

#undef FLOATS
#undef INTEGERS

}  // namespace

Constant* FoldOperation(llvm::StringRef name, llvm::Type* result, Operands operands) {
  const bool is_neutral = name.consume_front("hlsl.");
  if ((!is_neutral && !name.consume_front("spirv.")) || name.empty()) return nullptr;
  for (const Row& row : kRows) {
    if ((is_neutral ? row.operation : row.instruction) == std::string_view(name)) {
      return row.fold(result, operands);
    }
  }
  return nullptr;
}

}  // namespace weft
