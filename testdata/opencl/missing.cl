// A built-in function that weft lacks is an error, and never an import.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: not weft %t.ll 2>&1 | FileCheck %s

kernel void missing(read_only pipe int in, global int* out, write_only image2d_t image) {
  // CHECK: missing.cl:[[@LINE+1]]:3: error: the built-in function '__read_pipe_2' is not supported
  read_pipe(in, out);
  // CHECK: error: the built-in function 'get_default_queue' is not supported
  // CHECK: error: the built-in function 'enqueue_marker' is not supported
  out[1] = enqueue_marker(get_default_queue(), 0, 0, 0);
  // CHECK: error: 'write_imagei' with a mip level and no sampler is not supported
  write_imagei(image, (int2)(0), 1, (int4)(2));
}
