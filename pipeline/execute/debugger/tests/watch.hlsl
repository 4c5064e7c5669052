// RUN: fails() { "$@"; test $? = 1; }
// RUN: sim() { weft sim %s -T cs_6_0 --set In=1,23,456,1789 "$@"; }

// A variable has a row whenever it is set, in the lanes that set it.
// RUN: sim --watch sum | FileCheck %s --check-prefix=SUM
// SUM:      thread 0 1 2 3
// SUM-NEXT: watch.hlsl:{{[0-9]+}} sum 0 0 0 0
// SUM-NEXT: watch.hlsl:[[ADD:[0-9]+]] sum 1 3 6 9
// SUM-NEXT: watch.hlsl:[[ADD]] sum . 5 11 17
// SUM-NEXT: watch.hlsl:[[ADD]] sum . . 15 24
// SUM-EMPTY:
// SUM-NEXT: Out = 1,5,15,24

// So it has when a callee sets it.
// RUN: sim --watch body.wide,n --threads=3 | FileCheck %s --check-prefix=INOUT
// INOUT:      n 1789
// INOUT-NOT:  n -
// INOUT:      n 789
// INOUT-NOT:  n -
// INOUT:      body.wide 5

// A line has its variables once it has run, whether anything uses them or not, at every level.
// RUN: line() { grep -n "// $1\$" %s | cut -d: -f1; }
// RUN: for level in -O0 -O3; do sim $level --watch watch.hlsl:$(line last) | FileCheck %s --check-prefix=ALL || exit 1; done
// ALL:      i 0 1 2 3
// ALL-NEXT: n 1 23 456 789
// ALL-NEXT: unused -1 -23 -456 -789
// ALL-NEXT: body.position.x 0 1 2 3
// ALL-NEXT: body.position.y 0.5 0.5 0.5 0.5
// ALL-NEXT: body.is_odd true true false true
// ALL-NEXT: body.wide 5 5 5 5
// ALL-NEXT: table[0] 7 ? 7 ?
// ALL-NEXT: table[1] ? 7 ? 7
// ALL-NEXT: turn[0].x 1 1 1 1
// ALL-NEXT: turn[0].y 2 2 2 2
// ALL-NEXT: turn[1].x 0 1 2 3
// ALL-NEXT: turn[1].y 4 4 4 4
// ALL-NEXT: steps 1 2 3 4
// ALL-EMPTY:

// RUN: sim --watch $(line large)=n,'tile[3-i]','In[i]%%10==9 && $lane>0',calls --watch 'tile[i]' --threads=2..3 \
// RUN:   | FileCheck %s --check-prefix=SOME
// SOME:      thread 2 3
// SOME-NEXT: tile[i] 456 1789
// SOME-NEXT: n . 789
// SOME-NEXT: tile[3-i] . 1
// SOME-NEXT: In[i]%10==9 && $lane>0 . true
// SOME-NEXT: calls . 1

// A loop on one line has a row for each round, and each wave a table.
// RUN: sim --wave=2 --watch $(line loop)=steps | FileCheck %s --check-prefix=LOOP
// LOOP:      thread 0 1
// LOOP-NEXT: steps 1 1
// LOOP-NEXT: steps 1 2
// LOOP-NEXT: steps . 2
// LOOP-EMPTY:
// LOOP-NEXT: thread 2 3

// A module runs as it is, with what it says about its source.
// RUN: weft %s -T cs_6_0 -O0 -fspv-debug=vulkan -Fo %t.spv
// RUN: weft sim %t.spv --set In=1,23,456,1789 --watch sum | FileCheck %s --check-prefix=SUM
// RUN: weft %s -T cs_6_0 -fspv-debug=steps -Fo %t.spv
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib weft run %t.spv --layers --set In=1,23,456,1789 --expect Out=1,5,15,24
// RUN: weft %s -T cs_6_0 -Fo %t.spv
// RUN: not weft sim %t.spv --watch sum 2>&1 | grep 'takes -fspv-debug=steps'
// RUN: not weft sim %t.spv --watch 5 2>&1 | grep 'has no lines'

// RUN: fails sim --watch stepps 2>&1 | grep "no variable 'stepps'; did you mean 'steps'"
// RUN: fails sim --watch body.mass 2>&1 | grep "has no member 'mass'"
// RUN: fails sim --watch 'table[' 2>&1 | grep 'expected a name or a number'
// RUN: fails sim --watch n+1 2>&1 | grep 'needs a line'
// RUN: fails sim --watch 1 2>&1 | grep 'the next is at line'
// RUN: fails sim --watch other.hlsl:1 2>&1 | grep 'no code in other.hlsl'
// RUN: sim --set In=1..4 --watch $(line large) | grep 'no thread runs'

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;
groupshared uint tile[4];
static uint calls = 0;

struct Body {
  float2 position;
  bool is_odd;
  double wide;
};

uint DigitSum(uint n) {
  uint sum = 0;
  for (; n != 0; n /= 10) {
    sum += n % 10;
  }
  return sum;
}

void Reduce(inout uint number) {
  ++calls;
  number -= 1000;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint n = In[i];
  tile[i] = n;
  GroupMemoryBarrierWithGroupSync();
  if (n > 1000) {
    Reduce(n);  // large
  }
  int unused = 0;
  unused -= n;
  Body body = {0.5, 0.5, n % 2 == 1, 4};
  body.position.x = i;
  body.wide = 5;
  uint table[2];
  table[i % 2] = 7;
  float2x2 turn = {1, 2, 3, 4};
  turn[1][0] = i;
  uint steps = 0;
  while (steps <= i) ++steps;  // loop
  Out[i] = DigitSum(n);  // last
}
