// The critical section begins once, as late as it can, and ends before the shader does.
// RUN: weft -T ps_6_0 -E in_loop %s | FileCheck %s --check-prefix=LOOP
// RUN: weft -T ps_6_0 -E per_sample %s | FileCheck %s --check-prefix=SAMPLE
// RUN: weft -T ps_6_0 -E unordered %s | FileCheck %s --check-prefix=NONE
// RUN: for level in -O0 -O3; do \
// RUN:   weft -T ps_6_0 -E discarding $level %s | FileCheck %s --check-prefix=DISCARD && \
// RUN:   weft -T ps_6_0 -E calling $level %s | FileCheck %s --check-prefix=CALL || exit; done
// RUN: weft -T lib_6_3 %s | FileCheck %s --check-prefix=LIBRARY

RasterizerOrderedTexture2D<float> Ordered;
RasterizerOrderedStructuredBuffer<uint> Counts;
RWTexture2D<float> Plain;

// LOOP:     OpExecutionMode {{.*}} PixelInterlockOrderedEXT
// LOOP:     OpImageWrite
// LOOP:     OpBeginInvocationInterlockEXT
// LOOP-NOT: Interlock
// LOOP:     OpLoopMerge
// LOOP-NOT: OpBeginInvocationInterlockEXT
// LOOP:     OpEndInvocationInterlockEXT
// LOOP-NOT: Interlock
[shader("pixel")]
void in_loop(float4 position : SV_Position, uint count : COUNT) {
  Plain[position.xy] = 1;
  for (uint i = 0; i < count; ++i) Ordered[position.xy] += i;
}

// SAMPLE: OpExecutionMode {{.*}} SampleInterlockOrderedEXT
// LIBRARY-DAG: OpExecutionMode %in_loop PixelInterlockOrderedEXT
// LIBRARY-DAG: OpExecutionMode %per_sample SampleInterlockOrderedEXT
[shader("pixel")]
void per_sample(uint index : SV_SampleIndex) { Counts[index] += 1; }

// NONE-NOT: Interlock
// NONE:     OpImageWrite
// NONE-NOT: Interlock
void unordered(float4 position : SV_Position) { Plain[position.xy] = 1; }

// A pixel that is discarded ends the section if it has begun it.
// DISCARD:      OpLabel
// DISCARD-NOT:  InvocationInterlock
// DISCARD:      OpKill
// DISCARD:      OpBeginInvocationInterlockEXT
// DISCARD:      OpEndInvocationInterlockEXT
// DISCARD-NEXT: OpKill
// DISCARD:      OpEndInvocationInterlockEXT
// DISCARD-NEXT: OpReturn
void discarding(float4 position : SV_Position) {
  clip(position.w);
  clip(Ordered[position.xy]);
  Ordered[position.xy] = 1;
}

// CALL:      OpBeginInvocationInterlockEXT
// CALL:      OpFunctionCall
// CALL:      OpEndInvocationInterlockEXT
// CALL-NEXT: OpReturn
// CALL:      OpEndInvocationInterlockEXT
// CALL-NEXT: OpKill
[noinline] void Test(float alpha) { clip(alpha); }
void calling(float4 position : SV_Position) {
  Test(position.w);
  Test(Ordered[position.xy]);
}
