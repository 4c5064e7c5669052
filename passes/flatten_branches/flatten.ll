; RUN: weft opt -p 'flatten-branches(cost=2)' --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

@out = external global i32

declare float @derivative(float) convergent memory(none) willreturn

; CHECK-LABEL: @small(
; CHECK-NEXT: [[Y:%.*]] = fmul
; CHECK-NEXT: [[R:%.*]] = select i1 %{{.*}}, float [[Y]], float %
; CHECK-NEXT: ret float [[R]]
define float @small(i1 %c, float %x) {
  br i1 %c, label %then, label %join
then:
  %y = fmul float %x, 2.0
  br label %join
join:
  %r = phi float [ %y, %then ], [ %x, %0 ]
  ret float %r
}

; CHECK-LABEL: @hinted_branch(
; CHECK-NEXT: br i1
define float @hinted_branch(i1 %c, float %x) {
  br i1 %c, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 1}
then:
  br label %join
join:
  %r = phi float [ 1.0, %then ], [ %x, %0 ]
  ret float %r
}

; CHECK-LABEL: @hinted_flatten(
; CHECK-NOT: br
; CHECK: ret float
define float @hinted_flatten(i1 %c, float %x) {
  br i1 %c, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 2}
then:
  %x2 = fmul float %x, %x
  %x4 = fmul float %x2, %x2
  %x8 = fmul float %x4, %x4
  %x16 = fmul float %x8, %x8
  br label %join
join:
  %r = phi float [ %x16, %then ], [ %x, %0 ]
  ret float %r
}

; CHECK-LABEL: @convergent_stays(
; CHECK-NEXT: br i1 {{.*}} !hlsl.controlflow.hint
define float @convergent_stays(i1 %c, float %x) convergent {
  br i1 %c, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 2}
then:
  %d = call float @derivative(float %x)
  br label %join
join:
  %r = phi float [ %d, %then ], [ %x, %0 ]
  ret float %r
}

; CHECK-LABEL: @guarded_division(
; CHECK-NEXT: br i1
define i32 @guarded_division(i1 %c, i32 %x) {
  br i1 %c, label %then, label %join
then:
  %q = udiv i32 1, %x
  br label %join
join:
  %r = phi i32 [ %q, %then ], [ 0, %0 ]
  ret i32 %r
}

; CHECK-LABEL: @both(
; CHECK-NEXT: [[B:%.*]] = icmp
; CHECK-NEXT: [[BOTH:%.*]] = select i1 %{{.*}}, i1 [[B]], i1 false
; CHECK-NEXT: br i1 [[BOTH]]
define void @both(i1 %a, i32 %x) {
  br i1 %a, label %second, label %join
second:
  %b = icmp ugt i32 %x, 3
  br i1 %b, label %then, label %join
then:
  store i32 1, ptr @out
  br label %join
join:
  ret void
}

; Each component counts.
; CHECK-LABEL: @wide(
; CHECK-NEXT: br i1
define <4 x float> @wide(i1 %c, <4 x float> %x) {
  br i1 %c, label %then, label %join
then:
  %y = fmul <4 x float> %x, %x
  br label %join
join:
  %r = phi <4 x float> [ %y, %then ], [ %x, %0 ]
  ret <4 x float> %r
}
