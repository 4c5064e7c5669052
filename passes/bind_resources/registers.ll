; A register gives the decorations DescriptorSet (34) and Binding (33).
; RUN: weft opt -p bind-resources %s | FileCheck %s -DBINDING=3
; RUN: weft opt -p bind-resources -fvk-u-shift 10 1 %s | FileCheck %s -DBINDING=13
; RUN: weft opt -p bind-resources -fvk-u-shift 10 0 -fvk-t-shift 20 1 %s | FileCheck %s -DBINDING=3

; CHECK: !{!"decorate", i64 34, i64 1}
; CHECK: !{!"decorate", i64 33, i64 [[BINDING]]}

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

!0 = !{!"Out", !1, !{!{!"register", !"u", i64 3, i64 1}}, !"out.hlsl", i64 2, i64 1}
!1 = !{!"object", !{}, i64 0, !{!"struct", !{}, i64 2, null, !"P", !2, !3}, !"RWStructuredBuffer"}
!2 = !{!"a", !4, !{}, !"out.hlsl", i64 1, i64 1}
!3 = !{!"b", !{!"vector", !{}, i64 3, !4, null}, !{}, !"out.hlsl", i64 1, i64 2}
!4 = !{!"float", !{}, i64 32, null, null}
