// Thread ids are operations, which every target has, converted to the type declared.
// RUN: weft opt -T cs_6_2 -enable-16bit-types -p entry-points %s | FileCheck %s

// CHECK: define void @main()
// CHECK: @hlsl.thread_id.i32(i32 0)
// CHECK: @hlsl.thread_id.i32(i32 1)
// CHECK-NOT: @hlsl.thread_id
// CHECK: [[GROUP:%.+]] = call i32 (...) @hlsl.group_id.i32(i32 0)
// CHECK: trunc i32 [[GROUP]] to i16
// CHECK: @hlsl.flattened_thread_id_in_group.i32()
// CHECK: call void @src.main(

[numthreads(1, 1, 1)]
void main(int2 id : sv_dispatchthreadid, uint16_t group : SV_GroupID, uint index : SV_GroupIndex) {}
