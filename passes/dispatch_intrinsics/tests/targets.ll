; One operation goes to each target's intrinsic, or straight to SPIR-V where LLVM has none for it.
; RUN: weft opt -p dispatch-intrinsics --verify-each --target=spirv-unknown-vulkan1.3-compute %s | FileCheck %s --check-prefix=VULKAN
; RUN: weft opt -p dispatch-intrinsics --verify-each --target=dxil-pc-shadermodel6.3-compute %s | FileCheck %s --check-prefix=DXIL

; VULKAN-LABEL: @neutral(
; VULKAN:      call i32 @llvm.spv.thread.id.i32(i32 1)
; VULKAN-NEXT: call i1 @llvm.spv.all.v3f32(<3 x float> %v)
; VULKAN-NEXT: call i1 @llvm.spv.all.i32(i32 %id)
; VULKAN-NEXT: @spirv.GLSL.Sqrt.v3f32(<3 x float> %v)
; VULKAN-NEXT: @spirv.GLSL.Determinant.f32(
; DXIL-LABEL: @neutral(
; DXIL:      call i32 @llvm.dx.thread.id(i32 1)
; DXIL-NEXT: call i1 @llvm.dx.all.v3f32(<3 x float> %v)
; DXIL-NEXT: call i1 @llvm.dx.all.i32(i32 %id)
; DXIL-NEXT: @llvm.sqrt.v3f32(<3 x float> %v)
; DXIL-NOT:  @hlsl.
; DXIL:      fsub float
define void @neutral(<3 x float> %v, [2 x <2 x float>] %m) {
  %id = call i32 (...) @hlsl.thread_id.i32(i32 1)
  %a = call i1 (...) @hlsl.all.i1(<3 x float> %v)
  %b = call i1 (...) @hlsl.all.i1(i32 %id)
  %root = call <3 x float> (...) @hlsl.sqrt.v3f32(<3 x float> %v)
  %d = call float (...) @hlsl.determinant.f32([2 x <2 x float>] %m)
  ret void
}

; Another target's intrinsic means the same operation.
; VULKAN-LABEL: @foreign(
; VULKAN:      call i32 @llvm.spv.thread.id.i32(i32 0)
; VULKAN-NEXT: call float @llvm.spv.frac.f32(float %x)
; DXIL-LABEL: @foreign(
; DXIL:      call i32 @llvm.dx.thread.id(i32 0)
; DXIL-NEXT: call float @llvm.dx.frac.f32(float %x)
define void @foreign(float %x) {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %f = call float @llvm.spv.frac.f32(float %x)
  ret void
}

declare i32 @hlsl.thread_id.i32(...)
declare i1 @hlsl.all.i1(...)
declare <3 x float> @hlsl.sqrt.v3f32(...)
declare float @hlsl.determinant.f32(...)
