#include "pipeline/ir/folds.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DerivedTypes.h"
#include "pipeline/maths/maths.h"

namespace weft::folds {
namespace {

constexpr unsigned kMaxArity = 3;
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

double Dot(const Numbers& a, const Numbers& b) {
  if (a.size() != b.size()) return kUndefined;
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers Scale(Numbers numbers, double factor) {
  for (double& number : numbers) number *= factor;
  return numbers;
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

Numbers ByComponent(llvm::ArrayRef<Numbers> operands, double (*function)(const double*)) {
  Numbers results;
  for (size_t component = 0; component < operands[0].size(); ++component) {
    double arguments[kMaxArity];
    for (size_t i = 0; i < operands.size(); ++i) {
      if (component >= operands[i].size()) return {};
      arguments[i] = operands[i][component];
    }
    results.push_back(function(arguments));
  }
  return results;
}

// The numbers of each operand, or none if one has anything else or there are not `arity` of them.
llvm::SmallVector<Numbers, kMaxArity> ToNumbers(Operands operands, unsigned arity) {
  llvm::SmallVector<Numbers, kMaxArity> numbers;
  if (operands.size() != arity) return {};
  for (Constant* operand : operands) {
    std::optional<Numbers> converted = ToNumbers(operand);
    if (!converted) return {};
    numbers.push_back(*std::move(converted));
  }
  return numbers;
}

}  // namespace

Constant* FoldWhole(llvm::Type* result, Operands operands, unsigned arity,
                    Numbers (*function)(const Numbers*)) {
  const auto numbers = ToNumbers(operands, arity);
  return numbers.empty() ? nullptr : FromNumbers(result, function(numbers.data()));
}

Constant* FoldFloats(llvm::Type* result, Operands operands, unsigned arity,
                     double (*function)(const double*)) {
  const auto numbers = ToNumbers(operands, arity);
  return numbers.empty() ? nullptr : FromNumbers(result, ByComponent(numbers, function));
}

Constant* FoldIntegers(llvm::Type* result, Operands operands, unsigned arity,
                       APInt (*function)(const APInt*)) {
  if (operands.size() != arity || !result->isIntOrIntVectorTy()) return nullptr;
  llvm::SmallVector<llvm::ConstantInt*, 4> scalars[kMaxArity];
  for (unsigned i = 0; i < arity; ++i) {
    if (operands[i]->getType() != operands[0]->getType()) return nullptr;
    if (!Flatten(operands[i], scalars[i])) return nullptr;
  }
  llvm::SmallVector<Constant*, 4> results;
  for (size_t component = 0; component < scalars[0].size(); ++component) {
    APInt arguments[kMaxArity];
    for (unsigned i = 0; i < arity; ++i) arguments[i] = scalars[i][component]->getValue();
    results.push_back(llvm::ConstantInt::get(
        result->getContext(), function(arguments).sextOrTrunc(result->getScalarSizeInBits())));
  }
  Operands rest = results;
  return Assemble(result, rest);
}

Numbers DotProduct(const Numbers* x) { return {Dot(x[0], x[1])}; }
Numbers VectorLength(const Numbers* x) { return {std::sqrt(Dot(x[0], x[0]))}; }

Numbers Distance(const Numbers* x) {
  const Numbers difference = ByComponent({x, 2}, [](const double* v) { return v[0] - v[1]; });
  return VectorLength(&difference);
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

Constant* All(llvm::Type* result, Operands operands) { return Vote<true>(result, operands); }
Constant* Any(llvm::Type* result, Operands operands) { return Vote<false>(result, operands); }

Constant* Identity(llvm::Type* result, Operands operands) {
  return operands.size() == 1 && operands[0]->getType() == result ? operands[0] : nullptr;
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
  return x[0] < 0 || (x[0] == 0 && x[1] <= 0) ? kUndefined : maths::Pow(x[0], x[1]);
}

APInt Word(int value) { return {/*numBits=*/32, static_cast<uint64_t>(value), /*isSigned=*/true}; }
APInt HighestBit(const APInt& x) { return Word(static_cast<int>(x.getActiveBits()) - 1); }
APInt LowestBit(const APInt& x) {
  return Word(x.isZero() ? -1 : static_cast<int>(x.countr_zero()));
}
APInt Sign(const APInt& x) { return Word(x.isNegative() ? -1 : static_cast<int>(!x.isZero())); }

}  // namespace weft::folds
