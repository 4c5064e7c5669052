// A resource that is used as a `globallycoherent` one has a coherent binding, however it gets there.
// RUN: weft -T cs_6_6 -no-warnings %s | FileCheck %s --implicit-check-not Coherent

// CHECK-DAG: OpDecorate %Passed Coherent
// CHECK-DAG: OpDecorate %Listed Coherent
// CHECK-DAG: OpDecorate %Several Coherent
// CHECK-DAG: OpDecorate %Held Coherent
// CHECK-DAG: OpDecorate %Cast Coherent
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap Coherent

RWByteAddressBuffer Passed, Listed, Several[2], Held, Cast, Ordinary;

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

[numthreads(1, 1, 1)]
void main() {
  const Marked marked = {Listed};
  Plain plain = {Held};
  globallycoherent RWByteAddressBuffer several[2] = Several;
  globallycoherent RWStructuredBuffer<uint> fetched = Fetch(3);
  Ordinary.Store(0, Forward(Passed) + marked.buffer.Load(0) + several[1].Load(0) +
                        plain.Get().Load(0) + fetched[0] +
                        ((globallycoherent RWByteAddressBuffer)Cast).Load(0));
}
