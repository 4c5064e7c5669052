// RUN: weft -T ps_6_0 -fvk-bind-register t1 2 30 4 -fvk-bind-register u0 0 5 6 %s | FileCheck %s
// RUN: not weft -T ps_6_0 -fvk-bind-register t1 2 30 4 %s 2>&1 | FileCheck %s --check-prefix=MISSING

// CHECK-DAG: OpDecorate %source DescriptorSet 4
// CHECK-DAG: OpDecorate %source Binding 30
// CHECK-DAG: OpDecorate %sink DescriptorSet 6
// CHECK-DAG: OpDecorate %sink Binding 5
Buffer<float> source : register(t1, space2);
// MISSING: :[[@LINE+1]]:{{.*}} error: with -fvk-bind-register, 'sink' needs one for register u0
RWBuffer<float> sink : register(u0);

void main() { sink[0] = source[0]; }
