// A column-major int2x3 is three vectors of two, and a row is gathered from them.
// RUN: weft -T cs_6_0 --stop-after=lay-out-buffers %s | FileCheck %s

// CHECK: define void @main()
// CHECK-DAG: getelementptr {{.*}}[0 x [3 x <2 x i32>]], {{.*}} i32 0, i32 7, i32 0, i32 1
// CHECK-DAG: getelementptr {{.*}}[0 x [3 x <2 x i32>]], {{.*}} i32 0, i32 7, i32 1, i32 1
// CHECK-DAG: getelementptr {{.*}}[0 x [3 x <2 x i32>]], {{.*}} i32 0, i32 7, i32 2, i32 1

RWStructuredBuffer<int2x3> matrices;

[numthreads(1, 1, 1)]
void main() { matrices[7][1] = int3(4, 5, 6); }
