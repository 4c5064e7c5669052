; RUN: weft opt -p branch-cleanup --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; The joins of an `else if` become one. %three stays, since a phi must tell it from %two.
; CHECK-LABEL: define i32 @else_if(
; CHECK:        br i1 %a, label %end, label %else
; CHECK:        br i1 %b, label %end, label %three
; CHECK:      end:
; CHECK-NEXT:   phi i32 [ 1, %entry ], [ 2, %else ], [ 3, %three ]
define i32 @else_if(i1 %a, i1 %b) {
entry:
  br i1 %a, label %one, label %else
one:
  br label %end
else:
  br i1 %b, label %two, label %three
two:
  br label %inner
three:
  br label %inner
inner:
  %p = phi i32 [ 2, %two ], [ 3, %three ]
  br label %end
dead:
  br label %end
end:
  %r = phi i32 [ 1, %one ], [ %p, %inner ], [ 9, %dead ]
  ret i32 %r
}

; A latch keeps the loop's hint.
; CHECK-LABEL: define void @latch(
; CHECK:        br i1 %c, label %latch, label %end
; CHECK:      latch:
; CHECK-NEXT:   br label %loop, !llvm.loop
define void @latch(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %latch, label %end
latch:
  br label %loop, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

; A loop that never repeats is none, and its token gives way to the one around it.
; CHECK-LABEL: define void @once(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %start =
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token %start) ]
; CHECK-NEXT:   ret void
declare void @wave() convergent
define void @once() convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  call void @wave() [ "convergencectrl"(token %trip) ]
  br i1 false, label %loop, label %end
end:
  ret void
}
