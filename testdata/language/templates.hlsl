// Templates of functions, structs, members, aliases and variables.
// RUN: weft sim -T cs_6_6 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

template <typename T, int N>
T Sum(vector<T, N> v) {
  T total = 0;
  for (int i = 0; i < N; ++i) total += v[i];
  return total;
}

template <typename T, uint N>
uint Length(T array[N]) { return N; }

template <typename T>
int Rank(T) { return 0; }
template <typename T, int N>
int Rank(vector<T, N>) { return 1; }
template <>
int Rank<bool>(bool) { return -1; }

template <template <typename, int> class Vector, int N>
int Widened(Vector<float, N>) { return sizeof(Vector<double, N>); }
template <template <typename> class Buffer, typename T>
int ElementSize(Buffer<T>) { return sizeof(T); }

template <uint N>
struct Factorial {
  static const uint value = N * Factorial<N - 1>::value;
};
template <>
struct Factorial<0> {
  static const uint value = 1;
};

template <bool Holds, typename T = void>
struct EnableIf {};
template <typename T>
struct EnableIf<true, T> {
  using type = T;
};
template <typename, typename>
static const bool kAreSame = false;
template <typename T>
static const bool kAreSame<T, T> = true;

template <typename T>
typename EnableIf<kAreSame<T, float>, int>::type Sort(T) { return 1; }
template <typename T>
typename EnableIf<!kAreSame<T, float>, int>::type Sort(T) { return 2; }

template <typename T, uint Size = 2>
struct Stack {
  T items[Size];
  uint count;

  void Push(T item);
  template <typename U>
  U Top() { return (U)items[count - 1]; }
  // Would not compile for a scalar, and is never called on one.
  T Third() { return items[0].z; }
};
template <typename T, uint Size>
void Stack<T, Size>::Push(T item) { items[count++] = item; }

template <typename T>
using Pair = vector<T, 2>;
template <typename T>
T Later(Pair<T> pair);

template <typename T>
auto Halve(T x) { return x / 2; }

[numthreads(1, 1, 1)]
void main() {
  EXPECT(Sum(In(int3(1, 2, 3))), 6);
  EXPECT((Sum<float, 2>(In(1.25))), 2.5);
  float five[5] = {1, 2, 3, 4, 5};
  EXPECT(Length(five), 5);
  EXPECT(int3(Rank(1.0), Rank(uint2(1, 2)), Rank(true)), int3(0, 1, -1));
  EXPECT(Factorial<5>::value, 120);
  EXPECT(int2(Sort(1.0f), Sort(1)), int2(1, 2));

  Stack<float> stack = (Stack<float>)0;
  stack.Push(1);
  stack.Push(In(2.75));
  EXPECT(stack.Top<int>(), 2);
  EXPECT(sizeof(Stack<Stack<float>>), 28);
  EXPECT(Later(In(uint2(3, 4))), 4);
  const auto half_of_odd = Halve(In(int2(5, 7)));
  auto real = Halve(5.0);
  EXPECT(float3(half_of_odd, real), float3(2, 3, 2.5));
  EXPECT(Widened(float3(1, 2, 3)) + ElementSize(Failed), 28);
  FINISH;
}

template <typename T>
T Later(Pair<T> pair) { return pair.y; }
