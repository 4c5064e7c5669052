// RUN: weft -T ps_6_0 %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: weft -T ps_6_0 -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefixes=CHECK,NEW

// CHECK-DAG: OpMemberDecorate %type_ByteAddressBuffer 0 NonWritable
// CHECK-DAG: OpMemberDecorate %type_Table 0 NonWritable
// CHECK-DAG: OpMemberDecorate %type_RWStructuredBuffer_mat3v2float 0 RowMajor
// CHECK-DAG: OpMemberDecorate %type_RWStructuredBuffer_mat3v2float 0 MatrixStride 16
// CHECK-DAG: ArrayStride 32
// OLD-DAG: OpDecorate %type_Table BufferBlock
// OLD-DAG: %bytes = OpVariable {{.*}} Uniform
// NEW-DAG: OpDecorate %type_Table Block
// NEW-DAG: %bytes = OpVariable {{.*}} StorageBuffer

ByteAddressBuffer bytes;
tbuffer Table { float entry; };
RWStructuredBuffer<float3x2> matrices;

void main() { matrices[bytes.Load(0)] = entry; }
