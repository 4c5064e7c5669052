// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll | FileCheck %s --implicit-check-not=ContractionOff
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -S -emit-llvm -DAPART %s -o %t.ll
// RUN: weft %t.ll | FileCheck %s --check-prefixes=CHECK,APART
// RUN: weft -Gis %t.ll | FileCheck %s --check-prefixes=CHECK,APART --implicit-check-not=Shader

// CHECK: OpExecutionMode %scale SubgroupSize 8
// APART: OpExecutionMode %scale ContractionOff

#ifdef APART
#pragma OPENCL FP_CONTRACT OFF
#endif

__attribute__((intel_reqd_sub_group_size(8))) kernel void scale(global float* x) {
  x[0] = x[1] * x[2] + x[3];
}
