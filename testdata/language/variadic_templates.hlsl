// Parameter packs, their expansions and folds.
// RUN: weft sim -T cs_6_6 -HV 202y %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -HV 202y -O0 %s --set Failed=-1 --expect Failed=0

#include <type_traits>

#include "../intrinsics/expect.hlsli"

static_assert(__HLSL_VERSION == 2030);

template <typename T>
T Sum(T last) { return last; }
template <typename T, typename... Ts>
auto Sum(T first, Ts... rest) { return first + Sum(rest...); }

template <typename... Ts>
uint Count(Ts... values) { return 10 * sizeof...(Ts) + sizeof...(values); }

int Rank(int) { return 0; }
template <typename T>
int Rank(T) { return 1; }
template <typename T, typename... Ts>
int Rank(T, Ts...) { return 2; }
template <typename... Ts>
int Rank(Ts...) { return 3; }

template <typename... Ts>
uint Nested(Ts... values) { return Sum(0, (values * Sum(0, values...))...); }

template <typename... Ts>
auto Gather(Ts... values) -> vector<decltype((values + ...)), sizeof...(Ts)> {
  const vector<float, sizeof...(Ts)> all = {values...};
  return all;
}

template <typename... Ts>
void Double(inout Ts... values) { ((values *= 2), ...); }

template <int... Lengths>
int Components(vector<float, Lengths>...) { return (Lengths + ... + 0); }

template <typename... Ts>
uint Bytes(Ts...) { return (0 + ... + sizeof(Ts)); }

template <typename... Ts>
int Later(Ts... values);
template <typename... Ts>
int Later(Ts... values) { return (100 - ... - values); }

template <int... Ns>
struct Numbers {
  static const int from_left = (... - Ns);
  static const int from_right = (Ns - ...);
  static const int shifted = (256 >> ... >> Ns);
};

template <typename... Ts>
static const bool kAllSigned = (hlsl::is_signed<Ts>::value && ...);

template <typename... Ts>
struct Tuple {};
template <typename T, typename... Ts>
struct Tuple<T, Ts...> {
  T head;
  Tuple<Ts...> tail;

  template <typename... Us>
  uint Both(T, Ts..., Us... more) { return 10 * sizeof...(Ts) + sizeof...(more); }
};

template <uint N, typename... Ts>
auto Get(Tuple<Ts...> tuple) {
  if constexpr (N == 0)
    return tuple.head;
  else
    return Get<N - 1>(tuple.tail);
}

template <typename... Ts>
using Pairs = Tuple<vector<Ts, 2>...>;
template <typename... Ts>
using Listed = Tuple<Ts...>;
template <typename... Ts>
uint ListedCount(Listed<Ts...>) { return sizeof...(Ts); }

template <uint... Is>
struct Indices {};
template <uint N, uint... Is>
struct Upto : Upto<N - 1, N - 1, Is...> {};
template <uint... Is>
struct Upto<0, Is...> { using type = Indices<Is...>; };

template <typename T, uint... Is>
float Total(T tuple, Indices<Is...>) { return (Get<Is>(tuple) + ...); }

template <typename... Ts, typename... Us>
uint Apart(Tuple<Ts...>, Tuple<Us...>) { return 10 * sizeof...(Ts) + sizeof...(Us); }

template <template <typename...> class List, typename... Ts>
uint Length(List<Ts...>) { return sizeof...(Ts); }

template <typename... Buffers>
uint Firsts(Buffers... buffers) { return (buffers.template Load<uint>(0) | ... | 7); }

[numthreads(1, 1, 1)]
void main() {
  EXPECT(Sum(In(1), 2.5, In(uint2(1, 2))), float2(4.5, 5.5));
  EXPECT(Count(), 0);
  EXPECT(Count(1, 2.0, true), 33);
  EXPECT(int4(Rank(1), Rank(1.0), Rank(1, 2), Rank()), int4(0, 1, 2, 3));
  EXPECT(Nested(In(1), 2, 3), 36);
  EXPECT(Nested(), 0);
  EXPECT(Gather(In(1), true, 2.5), float3(1, 1, 2.5));
  EXPECT(Components(float2(0, 0), float3(0, 0, 0)), 5);
  EXPECT(Bytes<double>(1, 2.0), 12);
  EXPECT(Later(In(1), 2), 97);
  EXPECT(Firsts(), 7);

  int a = In(1);
  float2 b = float2(2, 3);
  Double(a, b);
  Double();
  EXPECT(float3(a, b), float3(2, 4, 6));

  using Three = Numbers<1, 2, 3>;
  EXPECT(int3(Three::from_left, Three::from_right, Three::shifted), int3(-4, 2, 4));
  EXPECT(bool3(kAllSigned<>, kAllSigned<int, int>, kAllSigned<int, uint>), bool3(1, 1, 0));

  Tuple<int, float, uint> tuple = {In(1), 2.5, 4};
  EXPECT(Get<1>(tuple), 2.5);
  EXPECT(Total(tuple, (Upto<3>::type)0), 7.5);
  EXPECT(tuple.Both(1, 2, 3, 4), 21);
  static_assert(hlsl::is_same<Pairs<int, float>, Tuple<int2, float2>>::value);
  EXPECT(ListedCount(tuple), 3);
  EXPECT(Apart(tuple, tuple.tail.tail.tail), 30);
  EXPECT(Length(tuple), 3);
  FINISH;
}
