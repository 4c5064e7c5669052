// Each target is evaluated once, and what yields its target can be written to again.
// RUN: weft sim -T cs_6_6 -no-warnings %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -DFOLD %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

struct Bits {
  uint low : 3;
  int middle : 4;
  bool is_on : 1;
  bool is_off : 1;
};

struct Counter {
  static const int kStep = 4;
  static int total;
  static const int kLate;
  static int Five() { return 5; }
  int value;
};

static int calls = 0;
static const int kEarly = In(20);
int Counter::total = 0;
const int Counter::kLate = kEarly + 1;

// An instance is initialized before the first initializer that reads it.
template <int N>
static const int kScaled = kEarly * N;
template <int N>
int Scaled() { return kScaled<N>; }
static const int kTripled = Scaled<3>();

Counter Make() {
  ++calls;
  return (Counter)0;
}

void Double(inout int x) { x *= 2; }
void Fill(out int2x2 m) { m = int2x2(1, 2, 3, 4); }
void Clear(inout int values[]) { values[1] = 0; }
int Spoil(int values[]) { return values[0] = 9; }

void Targets() {
  int2 pairs[3] = {1, 2, 3, 4, 5, 6};
  int i = In(0);
  EXPECT((pairs[i++] += 10).y, 12);
  EXPECT((--pairs[i++])[1], 3);
  (pairs[i++] = 7).x = 8;
  EXPECT(i, 3);
  EXPECT(pairs[2], int2(8, 7));
  ++(++i);
  Double(i += 1);
  EXPECT(i, 12);
}

void BitFields() {
  Bits bits = (Bits)0;
  EXPECT(bits.low = In(13), 5);
  EXPECT(bits.middle += In(9), -7);
  EXPECT(bits.low += 2, 7);
  EXPECT(++bits.low, 0);
  EXPECT(bits.low--, 0);
  EXPECT(bits.is_off = In(2), true);
  EXPECT(bool2(bits.is_on, bits.is_off), bool2(false, true));
  const Bits listed = {1, 2, In(true), false};
  EXPECT((uint3)listed, uint3(1, 2, 1));
}

void StaticMembers() {
  EXPECT(Make().kStep + Make().Five(), 9);
  Make().total += 3;
  EXPECT(int2(calls, Counter::total), int2(3, 3));
  EXPECT(int2(Counter::kLate, kTripled), int2(21, 60));
}

void Matrices() {
  int3x3 m = 0;
  Fill((int2x2)m);
  ((int2x2)m)[In(1)] += 10;
  ((int2x3)m)._m02 = 5;
  ((int3x1)m)[In(2)] = 6;
  m._m21_m22[In(1)] = 7;
  EXPECT(m, int3x3(1, 2, 5, 13, 14, 0, 6, 0, 7));
  (int2x2)m *= 2;
  EXPECT(m, int3x3(2, 4, 5, 26, 28, 0, 6, 0, 7));
}

void ArraysWithoutLength() {
  int values[3] = {In(1), 2, 3};
  Clear(values);
  EXPECT(Spoil(values), 9);
  EXPECT(int3(values[0], values[1], values[2]), int3(1, 0, 3));
}

[numthreads(1, 1, 1)]
void main() {
  Targets();
  BitFields();
  StaticMembers();
  Matrices();
  ArraysWithoutLength();
  FINISH;
}
