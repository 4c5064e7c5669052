; RUN: weft opt -p remove-dead-code --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-NOT: @unused
@unused = internal constant [2 x i32] [i32 1, i32 2]
@out = external global i32

declare i32 @wave(i32) convergent memory(none) willreturn

; CHECK-LABEL: @dead_loop(
; CHECK-NEXT: store i32 1, ptr @out
; CHECK-NEXT: ret void
define void @dead_loop(i32 %n) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 1, ptr @out
  ret void
}

; The loop computes nothing, but it decides which lanes take part in the wave operation.
; CHECK-LABEL: @loop_parts_lanes(
; CHECK: icmp ult
; CHECK: call i32 @wave
define i32 @loop_parts_lanes(i32 %n) convergent {
start:
  %entry = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry) ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %break
break:
  %r = call i32 @wave(i32 1) [ "convergencectrl"(token %iteration) ]
  ret i32 %r
}

; CHECK-LABEL: @dead_component(
; CHECK-NOT: fdiv
; CHECK-NOT: insertelement
; CHECK: fmul <2 x float>
define float @dead_component(<2 x float> %v, float %x) {
  %y = fdiv float 1.0, %x
  %w = insertelement <2 x float> %v, float %y, i32 1
  %square = fmul <2 x float> %w, %w
  %r = extractelement <2 x float> %square, i32 0
  ret float %r
}

; CHECK-LABEL: @decides_a_phi(
; CHECK: br i1
define i32 @decides_a_phi(i1 %c) {
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %0 ], [ 2, %then ]
  ret i32 %r
}

; %b and %c are needed only by way of the back edge, and %d not even so.
; CHECK-LABEL: @needed_round_the_loop(
; CHECK: %b = phi
; CHECK-NEXT: %c = mul i32 %b, 3
; CHECK-NEXT: %more =
define i32 @needed_round_the_loop(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %c, %loop ]
  %d = phi i32 [ 2, %entry ], [ %e, %loop ]
  %c = mul i32 %b, 3
  %e = add i32 %d, %c
  %more = icmp ult i32 %a, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %a
}
