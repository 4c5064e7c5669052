// RUN: weft opt -T ps_6_0 -fspv-flatten-resource-arrays -p flatten-resource-arrays %s \
// RUN:   | FileCheck %s --check-prefix=IR
// RUN: weft -T ps_6_0 -fspv-flatten-resource-arrays %s | FileCheck %s

// IR: @hlsl.handle.{{.*}}(ptr @"grid[1][0]", i32 0)
// IR: select i1

// CHECK-DAG: OpDecorate %grid_1__0_ Binding 4
// CHECK-DAG: OpDecorate %pair_0_ Binding 6
// CHECK-DAG: OpDecorate %pair_1_ Binding 7
// CHECK-DAG: OpDecorate %single Binding 0

Buffer<float> grid[2][3] : register(t1);
Buffer<float> pair[2] : register(t6);
Buffer<float> single;

float main(uint i : I) : SV_Target { return grid[1][0][0] + pair[i][0] + single[0]; }
