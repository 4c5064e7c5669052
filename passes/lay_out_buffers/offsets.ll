; A buffer of `struct { float a; float3 b; }` gets its ArrayStride (6) and its Offsets (35).
; RUN: weft opt -p lay-out-buffers %s | FileCheck %s -DSTRIDE=16 -DB=4
; RUN: weft opt -p lay-out-buffers -fvk-use-gl-layout %s | FileCheck %s -DSTRIDE=32 -DB=16

; CHECK: !"type.RWStructuredBuffer.P"
; CHECK: !{!"decorate", i64 6, i64 [[STRIDE]]}
; CHECK: !{!"b",
; CHECK: !{!"decorate", i64 35, i64 [[B]]}

target triple = "spirv-unknown-vulkan1.0-compute"
%handle.P = type { i32, i32 }
@Out = external global %handle.P, !weft.decl !0

define void @main() "hlsl.shader"="compute" {
  %handle = call %handle.P (...) @hlsl.handle.P(ptr @Out, i32 0)
  %buffer = call ptr (...) @hlsl.buffer.p0(%handle.P %handle)
  %b = getelementptr [0 x { float, <3 x float> }], ptr %buffer, i32 0, i32 0, i32 1
  store <3 x float> zeroinitializer, ptr %b
  ret void
}

declare %handle.P @hlsl.handle.P(...)
declare ptr @hlsl.buffer.p0(...)

!0 = !{!"Out", !1, !5, !"out.hlsl", i64 2, i64 1}
!1 = !{!"object", !{}, i64 0, !{!"struct", !{}, i64 2, null, !"P", !2, !3}, !"RWStructuredBuffer"}
!2 = !{!"a", !4, !{}, !"out.hlsl", i64 1, i64 1}
!3 = !{!"b", !{!"vector", !{}, i64 3, !4, null}, !{}, !"out.hlsl", i64 1, i64 2}
!4 = !{!"float", !{}, i64 32, null, null}
!5 = !{!{!"decorate", i64 34, i64 0}, !{!"decorate", i64 33, i64 0}}
