// A `constexpr` function gives the compiler what it gives the device.
// RUN: weft sim -T cs_6_6 -HV 202y %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -HV 202y -O0 %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

#define BOTH(function, argument, expected)          \
  static_assert(all(function(argument) == expected)); \
  EXPECT(function(In(argument)), expected)

// The device has no recursion, so these are only for constants.
constexpr uint Fibonacci(uint n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }
constexpr bool IsOdd(uint n);
constexpr bool IsEven(uint n) { return n == 0 || IsOdd(n - 1); }
constexpr bool IsOdd(uint n) { return n != 0 && IsEven(n - 1); }

template <typename T>
constexpr T Square(T x) { return x * x; }

template <uint N>
constexpr uint Factorial() {
  if constexpr (N == 0) return 1;
  else return N * Factorial<N - 1>();
}

constexpr int Loops(int n) {
  int total = 0;
  for (int i = 0; i < n; ++i) {
    if (i == 1) continue;
    else if (i == 5) break;
    total += Square(i);
  }
  do total++; while (total < 0);
  while (true) {
    if (--n == 0) return total;
  }
}

constexpr int Cases(int n) {
  int total = 0;
  switch (n) {
    case 0: return -1;
    case -1: total += 1;
    default: { total += 10; }
    case 2: total += 100; break;
    case 3: total = 5;
  }
  return total;
}

constexpr void Swap(inout float a, inout int b, out uint both) {
  const float old = a;
  a = b;
  b = (int)old;
  both = uint(a + b);
}

struct Base { int count; };
struct Counter : Base {
  uint low : 3;
  uint high : 5;
  constexpr void Add(int n) { count += n; }
  constexpr int Get() const { return count + low + high; }
};

constexpr float4 Places(int n) {
  float2x2 m = {1, 2, 3, 4};
  m[1] = m[0].yx;
  m._m00_m11 += n;
  int list[3] = {0, 0, 0};
  int i = 0;
  list[i++] += 4;
  list[i++] = 5;
  uint both;
  Swap(m[1][0], list[1], both);
  Counter counter = (Counter)0;
  counter.Add(both);
  counter.high = 2;
  counter.low = n + 8;
  return float4(m[0].x, m[1].x + m[1].y, list[0] + list[1] + i, counter.Get());
}

// A subscript or an argument may write to what it is for.
struct Sequence {
  int state;
  constexpr int Next() { return ++state; }
  constexpr int Scaled(int n) { return state * n; }
  constexpr int Added(int n) { return state += n; }
};
constexpr int3 Orders(int n) {
  Sequence sequence = {n};
  const int scaled = sequence.Scaled(sequence.Next());
  int list[2] = {0, n};
  return int3(scaled, sequence.Added(sequence.Next()), list[list[1]++ - 2]);
}

constexpr void Halve(int n, out int half_of_it) {
  if (n % 2 == 0) half_of_it = n / 2;
}
constexpr int HalfOrSeven(int n) {
  int result = 7;
  Halve(n, result);
  return result;
}

struct Table { uint squares[8]; };
constexpr Table MakeTable() {
  Table table;
  for (uint i = 0; i < 8; ++i) table.squares[i] = Square(i);
  return table;
}
constexpr Table kTable = MakeTable();
constexpr uint kSide = kTable.squares[1];

static int calls = 0;
constexpr int Counted(int n) {
  if (n > 0) ++calls;
  return max(n, -2);
}

template <uint N>
struct Sized { static constexpr uint Length() { return N; } };

[numthreads(Square(kSide), 1, 1)]
void main() {
  static_assert(Fibonacci(40) == 102334155 && IsOdd(101), "recursion");
  static_assert(dot(int2(1, 2), Square(int2(3, 4))) == 41);
  static_assert(Factorial<0>());
  EXPECT(Fibonacci(10), 55);
  float lengths[Factorial<3>() + Sized<Square(2)>::Length()];
  EXPECT(sizeof(lengths), 40);
  BOTH(Square, float2(1.5, 2), float2(2.25, 4));
  BOTH(Loops, 9, 30);
  BOTH(Cases, -1, 111);
  BOTH(Cases, 7, 110);
  BOTH(Cases, 3, 5);
  BOTH(Places, 3, float4(4, 9, 8, 12));
  BOTH(Orders, 3, int3(16, 10, 4));
  BOTH(HalfOrSeven, 3, 7);
  BOTH(HalfOrSeven, 4, 2);
  EXPECT(kTable.squares[In(7)], 49);

  // A call with an effect is no constant, and keeps its effect.
  static_assert(Counted(-5) == -2);
  EXPECT(Counted(1) + Counted(1), 2);
  EXPECT(calls, 2);
  FINISH;
}
