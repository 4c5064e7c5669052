// <vk/opcode_selector.h>: arithmetic and conversions on a type of inline SPIR-V, with the opcodes
// that suit its components.

#pragma once

namespace vk {
namespace util {
namespace detail {

template <typename T>
struct Number {
  static const bool is_float = (T)0.5 != (T)0;
  static const bool is_signed = !is_float && (T)(-1) < (T)0;
};

template <uint Opcode, typename Result, typename A>
[[vk::ext_instruction(Opcode)]] Result Unary(A a);

template <uint Opcode, typename T>
[[vk::ext_instruction(Opcode)]] T Binary(T a, T b);

}  // namespace detail

template <typename Component>
struct ArithmeticSelector {
  // Each opcode for floats follows that for integers.
  static const uint kOnFloats = detail::Number<Component>::is_float ? 1 : 0;
  static const uint kDivide = kOnFloats ? 136 : detail::Number<Component>::is_signed ? 135 : 134;

  template <typename T>
  static T Negate(T a) { return detail::Unary<126 + kOnFloats, T>(a); }
  template <typename T>
  static T Add(T a, T b) { return detail::Binary<128 + kOnFloats>(a, b); }
  template <typename T>
  static T Sub(T a, T b) { return detail::Binary<130 + kOnFloats>(a, b); }
  template <typename T>
  static T Mul(T a, T b) { return detail::Binary<132 + kOnFloats>(a, b); }
  template <typename T>
  static T Div(T a, T b) { return detail::Binary<kDivide>(a, b); }
};

template <typename From, typename To>
struct ConversionSelector {
  using Source = detail::Number<From>;
  using Target = detail::Number<To>;
  static const bool kKeepsWidth = sizeof(From) == sizeof(To);
  static const uint kOpcode =
      Source::is_float && !Target::is_float ? (Target::is_signed ? 110 : 109)    // OpConvertFTo
      : !Source::is_float && Target::is_float ? (Source::is_signed ? 111 : 112)  // OpConvert.ToF
      : kKeepsWidth ? (Source::is_signed == Target::is_signed ? 83 : 124)  // OpCopyObject, OpBitcast
      : Source::is_float ? 115                                             // OpFConvert
      : Source::is_signed || Target::is_signed ? 114 : 113;                // OpSConvert, OpUConvert

  template <typename Result, typename T>
  static Result Convert(T a) { return detail::Unary<kOpcode, Result>(a); }
};

}  // namespace util
}  // namespace vk
