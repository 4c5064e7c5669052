// <vector_utils>: parts of vectors.

#pragma once

#if __HLSL_VERSION >= 2021
#include <enable_if>

namespace hlsl {

// `Count` components from `First` on: slice<1, 2>(v) is v.yz.
template <int First, int Count, typename Scalar, int Length>
typename enable_if<(First + Count <= Length), vector<Scalar, Count> >::type slice(
    vector<Scalar, Length> whole) {
  vector<Scalar, Count> part = whole[First];
  [unroll] for (int next = 1; next < Count; ++next) part[next] = whole[First + next];
  return part;
}

// The first `Count` components.
template <int Count, typename Scalar, int Length>
vector<Scalar, Count> slice(vector<Scalar, Length> whole) {
  return slice<0, Count>(whole);
}

}  // namespace hlsl
#endif
