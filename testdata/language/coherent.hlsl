// A resource that is used as a `globallycoherent` one has a coherent binding, however it gets there.
// RUN: weft -T cs_6_6 -no-warnings %s | FileCheck %s --implicit-check-not Coherent

// CHECK-DAG: OpDecorate %Passed Coherent
// CHECK-DAG: OpDecorate %Listed Coherent
// CHECK-DAG: OpDecorate %Several Coherent
// CHECK-DAG: OpDecorate %Held Coherent
// CHECK-DAG: OpDecorate %Cast Coherent
// CHECK-DAG: OpDecorate %Given Coherent
// CHECK-DAG: OpDecorate %Lent Coherent
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap Coherent

RWByteAddressBuffer Passed, Listed, Several[2], Held, Cast, Given, Lent, Ordinary;

struct Marked {
  globallycoherent RWByteAddressBuffer buffer;
};
struct Plain {
  RWByteAddressBuffer buffer;
  globallycoherent RWByteAddressBuffer Get() { return buffer; }
};

RWStructuredBuffer<uint> Fetch(uint index) { return ResourceDescriptorHeap[index]; }
uint Read(globallycoherent RWByteAddressBuffer buffer) { return buffer.Load(0); }
uint Forward(RWByteAddressBuffer buffer) { return Read(buffer); }
void Give(out RWByteAddressBuffer buffer) { buffer = Given; }
uint Borrow(inout globallycoherent RWByteAddressBuffer buffer) { return buffer.Load(0); }

[numthreads(1, 1, 1)]
void main() {
  const Marked marked = {Listed};
  Plain plain = {Held};
  globallycoherent RWByteAddressBuffer several[2] = Several;
  globallycoherent RWStructuredBuffer<uint> fetched = Fetch(3);
  globallycoherent RWByteAddressBuffer given;
  Give(given);
  RWByteAddressBuffer lent = Lent;
  Ordinary.Store(4, given.Load(0) + Borrow(lent));
  Ordinary.Store(0, Forward(Passed) + marked.buffer.Load(0) + several[1].Load(0) +
                        plain.Get().Load(0) + fetched[0] +
                        ((globallycoherent RWByteAddressBuffer)Cast).Load(0));
}
