; The evaluation of a value becomes that of the input which it was loaded from.
; RUN: weft opt -p lower-stage-io %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.0-pixel"
@in = external constant float, !weft.decl !0
@out = external global float, !weft.decl !1

; CHECK: [[VALUE:%.*]] = call float (...) @spirv.GLSL.InterpolateAtCentroid.f32(ptr @in)
; CHECK: store float [[VALUE]], ptr @out
define void @main() "hlsl.shader"="pixel" {
  %loaded = load float, ptr @in
  %value = call float (...) @hlsl.evaluate_at_centroid.f32(float %loaded)
  store float %value, ptr @out
  ret void
}

declare float @hlsl.evaluate_at_centroid.f32(...)

!0 = !{!"in", !2, !{!{!"storage", i64 1}}, !"pixel.hlsl", i64 1, i64 1}
!1 = !{!"out", !2, !{!{!"storage", i64 3}}, !"pixel.hlsl", i64 1, i64 2}
!2 = !{!"float", !{}, i64 32, null, null}
