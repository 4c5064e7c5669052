// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.3 %s | FileCheck %s

// CHECK-DAG: OpCapability CooperativeMatrixKHR
// CHECK-DAG: OpMemoryModel Logical Vulkan
// CHECK: [[A:%.+]] = OpTypeCooperativeMatrixKHR %int %uint_3 %uint_16 %uint_8 %uint_0
// CHECK: OpCooperativeMatrixLoadKHR [[A]]
// CHECK: OpCooperativeMatrixLoadKHR {{.*}} MakePointerVisible|NonPrivatePointer %uint_2
// CHECK: OpCooperativeMatrixMulAddKHR {{.*}} MatrixASignedComponentsKHR|MatrixCSigned
// CHECK: OpCooperativeMatrixLengthKHR %uint [[A]]
// CHECK: OpConvertSToF
// CHECK: OpMatrixTimesScalar
// CHECK: OpCooperativeMatrixStoreKHR

#include <vk/khr/cooperative_matrix.h>

using A = vk::khr::CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 8>;
using B = vk::khr::CooperativeMatrixB<uint, vk::ScopeSubgroup, 8, 16>;
using Sum = vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 16>;

StructuredBuffer<int> In;
RWStructuredBuffer<float> Out;
groupshared uint Tile[128];

[numthreads(32, 1, 1)]
void main() {
  A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(In, 0, 8);
  B b = B::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(vk::GetGroupSharedAddress(Tile[0]), 16);
  Sum sum = cooperativeMatrixMultiplyAdd(a, b, Sum::Splat(1));
  sum.Set(sum.Get(0) + A::GetLength(), 1);
  (sum.cast<float>() * 0.5).Store<vk::CooperativeMatrixLayoutColumnMajorKHR>(Out, 0, 16);
}
