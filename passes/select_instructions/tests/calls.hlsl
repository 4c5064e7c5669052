// A pointer argument must be a whole variable, so a member goes through a copy.
// RUN: weft -T cs_6_0 %s | FileCheck %s
// RUN: weft sim -T cs_6_0 %s --set Out=5,1,0 --expect Out=5,1,12

// CHECK: OpFunctionCall
// CHECK: OpFunction %void DontInline

struct Counter {
  int value;
  [noinline] void Add(int amount) { value += amount; }
};

RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Counter counters[2] = {1, 2};
  counters[Out[1]].Add(Out[0]);
  counters[1].Add(Out[0]);
  Out[2] = counters[1].value;
}
