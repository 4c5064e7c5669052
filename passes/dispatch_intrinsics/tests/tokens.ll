; A convergent call keeps its token, whether it becomes an intrinsic or several instructions.
; RUN: weft opt -p dispatch-intrinsics --verify-each --target=spirv-unknown-vulkan1.3-pixel %s | FileCheck %s

; CHECK:      @llvm.spv.wave.active.countbits(i1 %p) [ "convergencectrl"(token %token) ]
; CHECK-NEXT: [[BALLOT:%.*]] = {{.*}}@spirv.OpGroupNonUniformBallot.v4i32(i32 3, i1 %p) [ "convergencectrl"(token %token) ]
; CHECK-NEXT: @spirv.OpGroupNonUniformBallotBitCount.i32(i32 3, i32 2, <4 x i32> [[BALLOT]]) [ "convergencectrl"(token %token) ]
; LLVM does not declare its derivatives convergent, so the call says it.
; CHECK-NEXT: @llvm.spv.ddx.f32(float %x) [[CONVERGENT:#[0-9]+]] [ "convergencectrl"(token %token) ]
; CHECK:      attributes [[CONVERGENT]] = { convergent }
define void @f(i1 %p, float %x) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %all = call i32 (...) @hlsl.wave_count_bits.i32(i1 %p) [ "convergencectrl"(token %token) ]
  %before = call i32 (...) @hlsl.wave_prefix_count_bits.i32(i1 %p) [ "convergencectrl"(token %token) ]
  %slope = call float (...) @hlsl.ddx.f32(float %x) [ "convergencectrl"(token %token) ]
  ret void
}

declare i32 @hlsl.wave_count_bits.i32(...) convergent
declare i32 @hlsl.wave_prefix_count_bits.i32(...) convergent
declare float @hlsl.ddx.f32(...) convergent
