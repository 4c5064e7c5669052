// A kernel's pointer arguments are buffers with OpenCL C's layout, and its other arguments are shared.
// RUN: for target in spirv32 spirv64; do \
// RUN:   clang -cc1 -triple $target -finclude-default-header -fdeclare-opencl-builtins -emit-llvm %s -o %t.ll && \
// RUN:   weft sim %t.ll --groups=2 --set arg0=1,3,0,4,2,0,12,5 --set arg2=10 --expect arg1=20,10,32,24 \
// RUN:   || exit 1; done

typedef struct {
  char tag;
  float3 position;
} Point;

kernel void swap(global const Point* points, global float* out, float scale) {
  local float lengths[2];
  size_t i = get_global_id(0);
  Point point = points[i];
  lengths[i] = length(point.position);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore2((float2)(lengths[1 - i] + 7 + 20 * i, fmax(scale * point.tag + 4 * i, 0.0f)), i, out);
}
