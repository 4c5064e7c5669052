// The critical section begins once, as late as it can, and ends before the shader does.
// RUN: weft -T ps_6_0 -E in_loop %s | FileCheck %s --check-prefix=LOOP
// RUN: weft -T ps_6_0 -E per_sample %s | FileCheck %s --check-prefix=SAMPLE
// RUN: weft -T ps_6_0 -E unordered %s | FileCheck %s --check-prefix=NONE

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
void in_loop(float4 position : SV_Position, uint count : COUNT) {
  Plain[position.xy] = 1;
  for (uint i = 0; i < count; ++i) Ordered[position.xy] += i;
}

// SAMPLE: OpExecutionMode {{.*}} SampleInterlockOrderedEXT
void per_sample(uint index : SV_SampleIndex) { Counts[index] += 1; }

// NONE-NOT: Interlock
// NONE:     OpImageWrite
// NONE-NOT: Interlock
void unordered(float4 position : SV_Position) { Plain[position.xy] = 1; }
