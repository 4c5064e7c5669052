// <enable_if>: takes a template out of the overloads unless a condition holds.

#pragma once

#if __HLSL_VERSION >= 2021
namespace hlsl {

template <bool Condition, typename Result>
struct enable_if {
  using type = Result;
};
template <typename Result>
struct enable_if<false, Result> {};

}  // namespace hlsl
#endif
