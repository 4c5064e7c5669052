; RUN: weft opt -p propagate-precise --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare float @hlsl.precise.f32(...) memory(none) willreturn speculatable

; CHECK-LABEL: @f(
; CHECK: fmul float {{.*}} !weft.precise
; CHECK: [[SUM:%.*]] = fadd float {{.*}} !weft.precise
; CHECK-NEXT: fsub float [[SUM]], %{{[a-z0-9]+$}}
define float @f(float %a, float %b, i32 %i) {
  %array = alloca [4 x float]
  %product = fmul float %a, %b
  store float %product, ptr %array
  %p = getelementptr [4 x float], ptr %array, i32 0, i32 %i
  %loaded = load float, ptr %p
  %sum = fadd float %loaded, %b
  %precise = call float (...) @hlsl.precise.f32(float %sum)
  %after = fsub float %precise, %a
  ret float %after
}
