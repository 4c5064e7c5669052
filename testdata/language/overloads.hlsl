// Types that are stored alike still choose among overloads, as do `groupshared` and `out`.
// RUN: weft sim -T cs_6_6 -no-warnings %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -DFOLD %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -enable-16bit-types %s --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

int Real(min10float x) { return 10; }
int Real(min16float x) { return 16; }
int Real(half x) { return 17; }
int Real(float x) { return 32; }

int Whole(min12int x) { return 12; }
int Whole(min16int x) { return 16; }
int Whole(uint x) { return 32; }
int Whole(int8_t4_packed x) { return -8; }
int Whole(uint8_t4_packed x) { return 8; }

int Ordinary(int x) { return 1; }
int Ordinary(uint x) { return 2; }
int Ordinary(float x) { return 3; }

enum Level { kLow };
int Nearest(bool x) { return 1; }
int Nearest(half x) { return 2; }
int Widest(half x) { return 1; }
int Widest(double x) { return 2; }

int Where(groupshared int x) { return 1; }
int Where(inout int x) { return 2; }
int Changes(inout int x) { return 1; }
int Changes(int x) { return 0; }

struct List {
  int digits;
  List operator,(int digit) { return (List)(digits * 10 + digit); }
};

template <template <typename, int> class Row>
struct Three {
  Row<int, 3> value;
};
template <template <typename> class Buffer>
uint First(Buffer<uint> buffer) { return buffer[0]; }

template <typename T>
struct Shape {
  static const int kBytes = sizeof(T);
};
// Without `template` before it, the member is compared.
template <typename T, bool IsSmall = Shape<T>::kBytes < 8>
bool Fits(T value) { return IsSmall; }

groupshared int tile;

[numthreads(1, 1, 1)]
void main() {
  const min10float2 ten = In(1);
  const min16float sixteen = In(1);
  EXPECT(int4(Real(ten.x), Real(ten.y * 2.0), Real(sixteen), Real((half)1)), int4(10, 10, 16, 17));
  EXPECT(int2(Real(abs(-ten.x)), Real(ten.x * 1.0f)), int2(10, 32));
  EXPECT(int2(Real(ten.x * sixteen), Real((half)1 * 2)), int2(16, 17));
  EXPECT(Real((half)1 * In(2)), sizeof(half) == 2 ? 17 : 32);
  const min12int twelve = In(1);
  EXPECT(int3(Whole(twelve), Whole(twelve >> 1), Whole((min16int)1)), int3(12, 12, 16));
  EXPECT(int3(Whole(1u), Whole(pack_s8(int4(1, 2, 3, 4))), Whole(pack_u8(uint4(1, 2, 3, 4)))),
         int3(32, -8, 8));
  EXPECT(int2(Ordinary((uint8_t4_packed)1), Ordinary(kLow)), int2(2, 1));
  EXPECT(Nearest(kLow), 2);
#if !__HLSL_ENABLE_16_BIT
  EXPECT(Widest(In(1)), 2);
#endif

  int local = 0;
  EXPECT(int3(Where(tile), Where(local), Changes(1)), int3(1, 2, 0));

  const List empty = {0};
  EXPECT((empty, 1, 2, 3).digits, 123);

  EXPECT(bool2(Fits(1), Fits(int2(1, 2))), bool2(true, false));
  Three<vector> three = {1, 2, 3};
  EXPECT(three.value.z, 3);
  EXPECT(First<RWStructuredBuffer>(Failed), 0xffffffff);

  // Arrays of other shapes convert, and so does a struct to one that no cast could name.
  const int2 pairs[2] = {1, 2, 3, In(4)};
  const List lists[4] = pairs;
  struct { int only; } unnamed = lists[3];
  EXPECT(unnamed.only, 4);
  FINISH;
}
