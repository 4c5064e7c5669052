// A resource is coherent if any place that it reaches says so, and no other resource is.
//
// RUN: weft -T cs_6_6 -Wno-conversion %s | FileCheck %s --implicit-check-not=Coherent

// CHECK-DAG: OpDecorate %Declared Coherent
// CHECK-DAG: OpDecorate %Passed Coherent
// CHECK-DAG: OpDecorate %Returned Coherent
// CHECK-DAG: OpDecorate %InField Coherent
// CHECK-DAG: OpDecorate %InArray Coherent
// CHECK-DAG: OpDecorate %Given Coherent
// CHECK-DAG: OpDecorate %Chosen Coherent
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap Coherent
globallycoherent RWByteAddressBuffer Declared;
RWByteAddressBuffer Passed, Returned, InField, InArray, Given, Chosen, Plain;

struct Queue {
  RWByteAddressBuffer items;
  globallycoherent RWByteAddressBuffer head;
  uint Size() { return head.Load(0) + items.Load(0); }
};

uint Poll(globallycoherent RWByteAddressBuffer flags) { return flags.Load(0); }
RWByteAddressBuffer Pick() { return Returned; }
void Give(out RWByteAddressBuffer buffer) { buffer = Given; }
RWTexture1D<uint> Fetch(uint index) { return ResourceDescriptorHeap[index]; }

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  globallycoherent RWByteAddressBuffer returned = Pick();
  globallycoherent RWByteAddressBuffer pair[2] = {InArray, Declared};
  globallycoherent RWByteAddressBuffer given;
  Give(given);
  globallycoherent RWByteAddressBuffer chosen = Declared;
  if (id != 0) chosen = Chosen;
  globallycoherent RWTexture1D<uint> image = Fetch(id);
  Queue queue = {Plain, InField};
  Plain.Store(4, Poll(Passed) + returned.Load(0) + pair[0].Load(0) + given.Load(0) +
                     chosen.Load(0) + image[0] + queue.Size());
}
