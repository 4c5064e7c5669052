// <type_traits>: questions about types, each answered by its `value` or `type`.

#pragma once

#if __HLSL_VERSION >= 2021
namespace hlsl {
namespace detail {

template <bool Answer>
struct answer {
  static const bool value = Answer;
};

}  // namespace detail

template <typename A, typename B>
struct is_same : detail::answer<false> {};
template <typename A>
struct is_same<A, A> : detail::answer<true> {};

namespace detail {

template <typename T, typename A, typename B, typename C>
struct is_among : answer<is_same<T, A>::value || is_same<T, B>::value || is_same<T, C>::value> {};

#if __HLSL_ENABLE_16_BIT
template <typename T>
struct is_signed_integer : is_among<T, int16_t, int, int64_t> {};
template <typename T>
struct is_unsigned_integer : is_among<T, uint16_t, uint, uint64_t> {};
#else
template <typename T>
struct is_signed_integer : is_among<T, int, int, int64_t> {};
template <typename T>
struct is_unsigned_integer : is_among<T, uint, uint, uint64_t> {};
#endif

}  // namespace detail

// A scalar number. Neither `bool` nor a minimum-precision type is one.
template <typename T>
struct is_arithmetic
    : detail::answer<detail::is_signed_integer<T>::value || detail::is_unsigned_integer<T>::value ||
                     detail::is_among<T, half, float, double>::value> {};

// As in DXC, this holds for all but the unsigned scalars.
template <typename T>
struct is_signed : detail::answer<!detail::is_unsigned_integer<T>::value> {};

// A vector's scalar, or any other type itself.
template <typename T>
struct strip_vector_type {
  using type = T;
};
template <typename Scalar, int Length>
struct strip_vector_type<vector<Scalar, Length> > {
  using type = Scalar;
};

template <typename T>
struct is_vector : detail::answer<!is_same<T, typename strip_vector_type<T>::type>::value> {};

// A scalar number, or a vector of them.
template <typename T>
struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};

}  // namespace hlsl
#endif
