// The functions of <cmath> whose last bit differs from one C library to the next, for whatever
// reaches weft's output.
//
// These use only operations that IEEE 754 defines exactly, so they give the same bits everywhere.
// They work with about 100 bits and round once, so the result is the nearest double, except within
// a hair of a tie and among denormals. Zeros, infinities and NaN go as in C.
//
// sqrt, floor, ceil, trunc, nearbyint, fmod, frexp and ldexp are exact in any library.

#ifndef PIPELINE_MATHS_MATHS_H_
#define PIPELINE_MATHS_MATHS_H_

namespace weft::maths {

double Exp(double x);
double Exp2(double x);
double Exp10(double x);
double Expm1(double x);
double Log(double x);
double Log2(double x);
double Log10(double x);
double Log1p(double x);
double Pow(double x, double y);
double Cbrt(double x);
double Hypot(double x, double y);

double Sin(double x);
double Cos(double x);
double Tan(double x);
double Asin(double x);
double Acos(double x);
double Atan(double x);
double Atan2(double y, double x);

double Sinh(double x);
double Cosh(double x);
double Tanh(double x);
double Asinh(double x);
double Acosh(double x);
double Atanh(double x);

double Erf(double x);
double Erfc(double x);
double Gamma(double x);
// Of the absolute value. Beside its zeros it is not the nearest double, but within 1e-20.
double LogGamma(double x);

// Exact by its definition, but not in MinGW's library.
double Fma(double x, double y, double z);

}  // namespace weft::maths

#endif  // PIPELINE_MATHS_MATHS_H_
