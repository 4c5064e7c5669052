// A built-in function that weft lacks is an error, and never an import.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -S -emit-llvm %s -o %t.ll
// RUN: not weft %t.ll 2>&1 | FileCheck %s

kernel void missing(global float* out, global atomic_int* count, int n) {
  // CHECK: error: the built-in function 'vload_half' is not supported
  out[0] = vload_half(1, (global half*)out);
  // CHECK: error: the built-in function 'work_group_reduce_add' is not supported
  out[3] = work_group_reduce_add(out[4]);
  // CHECK: error: the built-in function 'convert_float_rtp' is not supported
  out[5] = convert_float_rtp(n);
  // CHECK: error: the built-in function 'atomic_fetch_add' is not supported
  atomic_fetch_add(count, 1);
}
