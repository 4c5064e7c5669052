// What `weft run` refuses before it needs a device.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -S -emit-llvm %s -o %t.ll
// RUN: { not weft run %t.ll --function=helper && not weft run %t.ll --wave=4 && \
// RUN:   not weft run %t.ll --set total=1 && not weft run %t.ll --device=nonesuch; } 2>&1 | FileCheck %s

// CHECK: error: a device runs only kernels
// CHECK: error: --wave, --layers and --time are not for an OpenCL device
// CHECK: error: on a device, only a kernel can set the variable total
// CHECK: error: there is no OpenCL {{.*}}; `weft sim` runs a kernel without one

global int total;

int helper(int x) { return x + 1; }

kernel void count(void) { total = helper(total); }
