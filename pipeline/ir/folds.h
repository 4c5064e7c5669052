// What the folds in operations.def are written with. Operations fold in double precision and round
// once to their result type. A result that is not finite does not fold, since there devices differ
// from the host and from each other.

#ifndef PIPELINE_IR_FOLDS_H_
#define PIPELINE_IR_FOLDS_H_

#include <cmath>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Constant.h"

namespace weft::folds {

using llvm::APInt;
using llvm::Constant;
using Operands = llvm::ArrayRef<Constant*>;
using Numbers = llvm::SmallVector<double, 16>;

inline constexpr double kUndefined = NAN;

// These apply a function of `arity` operands: to each component, or to all their numbers at once.
Constant* FoldFloats(llvm::Type* result, Operands operands, unsigned arity,
                     double (*function)(const double*));
Constant* FoldIntegers(llvm::Type* result, Operands operands, unsigned arity,
                       APInt (*function)(const APInt*));
Constant* FoldWhole(llvm::Type* result, Operands operands, unsigned arity,
                    Numbers (*function)(const Numbers*));

template <unsigned kArity, double (*kFunction)(const double*)>
Constant* Floats(llvm::Type* result, Operands operands) {
  return FoldFloats(result, operands, kArity, kFunction);
}

template <unsigned kArity, APInt (*kFunction)(const APInt*)>
Constant* Integers(llvm::Type* result, Operands operands) {
  return FoldIntegers(result, operands, kArity, kFunction);
}

template <unsigned kArity, Numbers (*kFunction)(const Numbers*)>
Constant* Whole(llvm::Type* result, Operands operands) {
  return FoldWhole(result, operands, kArity, kFunction);
}

// Folds of their own.
Constant* Identity(llvm::Type* result, Operands operands);
Constant* Immediate(llvm::Type* result, Operands operands);
Constant* Multiply(llvm::Type* result, Operands operands);
Constant* MultiplyTransposed(llvm::Type* result, Operands operands);
Constant* Transpose(llvm::Type* result, Operands operands);
Constant* All(llvm::Type* result, Operands operands);
Constant* Any(llvm::Type* result, Operands operands);
Constant* JoinWords(llvm::Type* result, Operands operands);

// For Whole().
Numbers Cross(const Numbers* x);
Numbers Distance(const Numbers* x);
Numbers DotProduct(const Numbers* x);
Numbers Normalize(const Numbers* x);
Numbers TimesScalar(const Numbers* x);
Numbers VectorLength(const Numbers* x);

// For Floats() and Integers().
double Clamp(double x, double low, double high);
double Power(const double* x);
double SmoothStep(const double* x);
APInt Word(int value);
APInt HighestBit(const APInt& x);
APInt LowestBit(const APInt& x);
APInt Sign(const APInt& x);

}  // namespace weft::folds

#endif  // PIPELINE_IR_FOLDS_H_
