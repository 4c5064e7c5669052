// RUN: for way in 'spirv64 -O0' 'spirv32 -O2'; do \
// RUN:   clang --target=$way -cl-std=CL1.2 -S -emit-llvm %s -o %t.ll && \
// RUN:   weft sim %t.ll --groups=2 --set arg0=-3,300 | FileCheck %s --match-full-lines || exit 1; done

// CHECK:      thread 0 has -3, 4294967293, 0xfd, -1.50 and 100%
// CHECK-NEXT: [ left] [x] -3,-6 1.5,2.5,3.5 -30000000000
// CHECK-NEXT: thread 1 has 300, 300, 0x2c, 150.00 and 100%
// CHECK-NEXT: [right] [y] 300,600 1.5,2.5,3.5 3000000000000
kernel void report(constant int* in) {
  int i = get_global_id(0), x = in[i];
  printf("thread %d has %d, %u, %#hhx, ", i, x, x, x);
  printf("%.2f and 100%%\n", x / 2.0f);
  printf("[%5s] [%c] %v2hd %v3hlg %ld\n", i == 0 ? "left" : "right", 'x' + i, (short2)(x, 2 * x),
         (float3)(1.5f, 2.5f, 3.5f), x * 10000000000L);
}
