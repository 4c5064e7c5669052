; RUN: weft opt -p finish-intrinsics --verify-each --target=spirv-unknown-vulkan1.3-compute %s | FileCheck %s

%handle.T = type { i32, i32 }
@shared = internal addrspace(3) global [4 x i32] undef

; Offset (16) becomes ConstOffset (8) where it can. ConstOffsets (32) becomes four gathers where it must.
; CHECK-LABEL: @gathers(
; CHECK-NEXT: @spirv.OpImageGather.v4f32({{.*}}, i32 0, i32 8, <2 x i32> <i32 1, i32 2>)
; CHECK-NEXT: @spirv.OpImageGather.v4f32({{.*}}, i32 0, i32 16, <2 x i32> %one)
; CHECK-COUNT-4: @spirv.OpImageGather.v4f32({{.*}}, i32 0, i32 16, <2 x i32> %{{[0-9]+}})
; CHECK-NOT:  @spirv.OpImageGather
; CHECK:      ret void
define void @gathers(%handle.T %t, <2 x float> %uv, <2 x i32> %one, [4 x <2 x i32>] %four) {
  %a = call <4 x float> (...) @spirv.OpImageGather.v4f32(%handle.T %t, %handle.T %t, <2 x float> %uv, i32 0, i32 16, <2 x i32> <i32 1, i32 2>)
  %b = call <4 x float> (...) @spirv.OpImageGather.v4f32(%handle.T %t, %handle.T %t, <2 x float> %uv, i32 0, i32 16, <2 x i32> %one)
  %c = call <4 x float> (...) @spirv.OpImageGather.v4f32(%handle.T %t, %handle.T %t, <2 x float> %uv, i32 0, i32 32, [4 x <2 x i32>] %four)
  ret void
}

; The scope of an atomic on groupshared memory is Workgroup (2), not Device (1).
; CHECK-LABEL: @atomics(
; CHECK:      @spirv.OpAtomicIAdd.i32(ptr addrspace(3) %element, i32 2, i32 0, i32 5)
; CHECK-NEXT: @spirv.OpAtomicIAdd.i32(ptr %unknown, i32 1, i32 0, i32 5)
define void @atomics(i32 %i, ptr %unknown) {
  %element = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 %i
  %a = call i32 (...) @spirv.OpAtomicIAdd.i32(ptr addrspace(3) %element, i32 1, i32 0, i32 5)
  %b = call i32 (...) @spirv.OpAtomicIAdd.i32(ptr %unknown, i32 1, i32 0, i32 5)
  ret void
}

; CHECK-LABEL: @quads(
; CHECK-NEXT: @spirv.OpGroupNonUniformQuadBroadcast.f32(i32 3, float %x, i32 2)
; CHECK-COUNT-4: @spirv.OpGroupNonUniformQuadBroadcast.f32(i32 3, float %x, i32 {{[0-3]}})
; CHECK:      icmp eq i32 %i, 3
define void @quads(float %x, i32 %i) {
  %a = call float (...) @spirv.OpGroupNonUniformQuadBroadcast.f32(i32 3, float %x, i32 2)
  %b = call float (...) @spirv.OpGroupNonUniformQuadBroadcast.f32(i32 3, float %x, i32 %i)
  ret void
}

declare <4 x float> @spirv.OpImageGather.v4f32(...)
declare i32 @spirv.OpAtomicIAdd.i32(...)
declare float @spirv.OpGroupNonUniformQuadBroadcast.f32(...) convergent
