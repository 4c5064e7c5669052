// Statics that hold resources or are set at their first use, and structs that go from one buffer
// to another.
// RUN: %S/through_clang %s %t --set A=1..10 --set B=0*10 --set Truths=0,0,0,1 --set Out=0*3 \
// RUN:   --expect B=6..10,1..5 --expect Out=5,5,1

struct Item {
  float4 position;
  uint age;
};

StructuredBuffer<Item> A : register(t0);
RWStructuredBuffer<Item> B : register(u1);
StructuredBuffer<bool4> Truths : register(t2);
RWStructuredBuffer<uint> Out : register(u3);

struct Sink {
  RWStructuredBuffer<uint> numbers;
};
static Sink Current;

uint First(uint value) {
  static uint first = value;
  return first;
}

[numthreads(1, 1, 1)]
void main() {
  B[0] = A[1];
  B[1] = A[0];
  Current.numbers = Out;
  Current.numbers[0] = First(A[0].age);
  Current.numbers[1] = First(A[1].age);
  Current.numbers[2] = Truths[0].w;
}
