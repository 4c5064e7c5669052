// A library exports what says `export`, beside its shaders too, and imports what it only declares.
// Its other functions are hidden.
// RUN: for level in -O0 -O2; do \
// RUN:   clang -cc1 -triple spirv-unknown-vulkan1.3-library -x hlsl $level -include %S/prelude.hlsli -emit-llvm -o %t.ll %s && \
// RUN:   weft %t.ll | FileCheck %s --implicit-check-not=LinkageAttributes || exit 1; done

// With nothing else to show, it keeps those.
// RUN: clang -cc1 -triple spirv-unknown-vulkan1.3-library -x hlsl -DALONE -include %S/prelude.hlsli -emit-llvm -o %t.ll %s
// RUN: weft %t.ll | FileCheck %s --check-prefix=ALONE --implicit-check-not=LinkageAttributes

// Only an entry point initializes a static.
// RUN: clang -cc1 -triple spirv-unknown-vulkan1.3-library -x hlsl -DALONE -DSTATIC -include %S/prelude.hlsli -emit-llvm -o %t.ll %s
// RUN: weft %t.ll -Fo %t.spv 2>&1 | FileCheck %s --check-prefix=STATIC --implicit-check-not=warning
// STATIC: warning: '_ZL5First' is not initialized: no entry point runs

// CHECK:     OpEntryPoint GLCompute %main
// CHECK-DAG: LinkageAttributes "_Z6Scaledf" Export
// CHECK-DAG: LinkageAttributes "_Z5Scalev" Import
// ALONE: OpFMul

float Square(float x) { return x * x; }
float FirstOf(RWStructuredBuffer<float> numbers) { return numbers[0]; }

#ifdef STATIC
RWStructuredBuffer<float> Numbers;
static float First = Numbers[0];
export float GetFirst() { return First; }
#endif

#ifndef ALONE
RWStructuredBuffer<float> Numbers;

float Scale();
export float Scaled(float x) { return Square(x) * Scale() + FirstOf(Numbers); }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { Numbers[1] = Square(Numbers[0]); }
#endif
