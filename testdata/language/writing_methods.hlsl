// A method writes to a `const` local or static itself, and to a copy of anything else that is read-only.
// RUN: weft sim -T cs_6_6 -no-warnings %s --set Seeds=1 --set Constants=2 --set Viewed=3 --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -O0 %s --set Seeds=1 --set Constants=2 --set Viewed=3 --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_6 -no-warnings -DFOLD %s --set Seeds=1 --set Constants=2 --set Viewed=3 --set Failed=-1 --expect Failed=0

#include "../intrinsics/expect.hlsli"

struct Random {
  int state;
  // These are checked before it is known that what they call writes.
  int Twice() { return Next(), Next(); }
  int Next() { return Step<int>(); }
  template <typename T>
  T Step() { return ++state; }
  int Outside();
  void Restart(inout Random other) { other.state = 0; }
};

struct Pair : Random {
  Random second;
  int Both() { return Next() + second.Outside(); }
};

int ThroughParameter(const Pair pair) { return pair.Both(), pair.second.state; }

int Random::Outside() { return Twice(); }

struct Tally {
  uint hits;
  uint misses;
};

StructuredBuffer<Random> Seeds;
cbuffer Constants { Random constant; }
ConstantBuffer<Random> Viewed;
static const Random kFixed = {4};
groupshared Tally tally;

void CountBoth(inout uint a, inout uint b) {
  InterlockedAdd(a, 1);
  InterlockedAdd(b, 2);
}
// Two members of one parameter cannot overlap, so they are not copied.
void Count(inout Tally both) { CountBoth(both.hits, both.misses); }

[numthreads(1, 1, 1)]
void main() {
  const Random local = {In(10)};
  local.Twice();
  EXPECT(local.state, 12);
  const Random table[2] = {1, 2};
  table[In(1)].Next();
  EXPECT(table[1].state, 3);
  const Pair pair = {1, 2};
  EXPECT(ThroughParameter(pair), 4);
  EXPECT(pair.second.state, 2);

  EXPECT(int2(Seeds[0].Twice(), Seeds[0].state), int2(3, 1));
  EXPECT(int2(constant.Outside(), constant.state), int2(4, 2));
  ConstantBuffer<Random> view = Viewed;
  EXPECT(int2(view.Next(), view.state), int2(4, 3));
  EXPECT(int2(kFixed.Next(), kFixed.Next()), int2(5, 6));
  EXPECT(((Random)7).Next(), 8);

  table[0].Restart(local);
  table[0].Restart(constant);
  EXPECT(int2(local.state, constant.state), int2(0, 2));

  tally = (Tally)0;
  Count(tally);
  EXPECT(uint2(tally.hits, tally.misses), uint2(1, 2));
  FINISH;
}
