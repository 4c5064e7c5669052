; RUN: weft opt -p sink --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

@out = external global float
@table = constant [4 x float] [float 1.0, float 2.0, float 3.0, float 4.0]

declare float @derivative(float) convergent memory(none) willreturn

; CHECK-LABEL: @chain(
; CHECK-NEXT: br i1
; CHECK: fmul
; CHECK-NEXT: fadd
; CHECK-NEXT: store
define void @chain(i1 %c, float %x) {
  %y = fmul float %x, %x
  %z = fadd float %y, 1.0
  br i1 %c, label %then, label %join
then:
  store float %z, ptr @out
  br label %join
join:
  ret void
}

; CHECK-LABEL: @needed_on_both_sides(
; CHECK-NEXT: fmul
define float @needed_on_both_sides(i1 %c, float %x) {
  %y = fmul float %x, %x
  br i1 %c, label %then, label %join
then:
  store float %y, ptr @out
  br label %join
join:
  %r = phi float [ 0.0, %then ], [ %y, %0 ]
  ret float %r
}

; CHECK-LABEL: @would_hold_two_registers_for_one(
; CHECK-NEXT: fmul
define void @would_hold_two_registers_for_one(i1 %c, float %a, float %b) {
  %y = fmul float %a, %b
  br i1 %c, label %then, label %join
then:
  store float %y, ptr @out
  br label %join
join:
  ret void
}

; The lanes that skip the branch must have %y too.
; CHECK-LABEL: @feeds_a_derivative(
; CHECK-NEXT: fmul
; CHECK-NEXT: fadd
; CHECK-NEXT: br i1
define void @feeds_a_derivative(i1 %c, float %x) convergent {
  %y = fmul float %x, %x
  %z = fadd float %y, 1.0
  br i1 %c, label %then, label %join
then:
  %slope = call float @derivative(float %z)
  store float %slope, ptr @out
  br label %join
join:
  ret void
}

; Only the uniform moves: one load is of memory that changes, and one is each lane's own.
; CHECK-LABEL: @loads(
; CHECK-NEXT: load float, ptr @out
; CHECK-NEXT: getelementptr
; CHECK-NEXT: load
; CHECK-NEXT: store
; CHECK-NEXT: br i1
; CHECK: load float, ptr @table
define void @loads(i1 %c, i32 %i) {
  %old = load float, ptr @out
  %uniform = load float, ptr @table
  %p = getelementptr [4 x float], ptr @table, i32 0, i32 %i
  %own = load float, ptr %p
  store float 0.0, ptr @out
  br i1 %c, label %then, label %join
then:
  store float %old, ptr @out
  store float %uniform, ptr @out
  store float %own, ptr @out
  br label %join
join:
  ret void
}

; %y goes as far as the branch around the loop, and %last does not leave its iteration.
; CHECK-LABEL: @loops(
; CHECK-NEXT: br i1
; CHECK: fmul
; CHECK-NEXT: br label
; CHECK: uitofp
; CHECK-NEXT: br i1
define void @loops(i1 %c, i1 %d, float %x, i32 %start) {
  %y = fmul float %x, %x
  br i1 %c, label %before, label %end
before:
  br label %header
header:
  %i = phi i32 [ %start, %before ], [ %next, %latch ]
  %last = uitofp i32 %i to float
  br i1 %d, label %then, label %latch
then:
  store float %y, ptr @out
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %header, label %after
after:
  store float %last, ptr @out
  br label %end
end:
  ret void
}
