; RUN: weft opt -p expand-intrinsics --verify-each --target=spirv-unknown-vulkan1.3-compute %s | FileCheck %s --check-prefixes=CHECK,VULKAN
; RUN: weft opt -p expand-intrinsics --verify-each --target=spirv64-unknown-unknown %s | FileCheck %s --check-prefix=OPENCL
; RUN: weft opt -p expand-intrinsics -ffinite-math-only --target=spirv-unknown-vulkan1.3-compute %s | FileCheck %s --check-prefixes=CHECK,FINITE

; OpAll takes only a vector of bool.
; CHECK-LABEL: @all(
; CHECK-NEXT: [[TRUTH:%.*]] = fcmp une <2 x float> %v, zeroinitializer
; CHECK-NEXT: @spirv.OpAll.i1(<2 x i1> [[TRUTH]])
; CHECK-NEXT: icmp ne i64 %n, 0
; CHECK-NEXT: ret void
define void @all(<2 x float> %v, i64 %n) {
  %a = call i1 @llvm.spv.all.v2f32(<2 x float> %v)
  %b = call i1 @llvm.spv.all.i64(i64 %n)
  ret void
}

; VULKAN: @spirv.GLSL.NMax.f32(float %x, float 1.0
; FINITE: @spirv.GLSL.FMax.f32(float %x, float 1.0
; OPENCL: @spirv.OpenCL.fmax.f32(float %x, float 1.0
define float @max(float %x) {
  %r = call float @llvm.maxnum.f32(float %x, float 1.0)
  ret float %r
}

; CHECK:       [[IDS:%.*]] = {{.*}}@spirv.BuiltIn.GlobalInvocationId.v3i32()
; CHECK-NEXT:  extractelement <3 x i32> [[IDS]], i32 2
; OPENCL:      @spirv.BuiltIn.GlobalInvocationId.v3i64()
; OPENCL-NEXT: extractelement
; OPENCL-NEXT: trunc i64
define i32 @id() {
  %r = call i32 @llvm.spv.thread.id.i32(i32 2)
  ret i32 %r
}

; What has no row is for another pass.
; CHECK: call void @llvm.assume(
define void @hint(i1 %p) {
  call void @llvm.assume(i1 %p)
  ret void
}
