; A cycle with two entries gets a header, whose token takes the place of the anchors.
; RUN: weft opt -p convergence-tokens,branch-cleanup --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare i32 @wave(i32) convergent

; CHECK-LABEL: define i32 @tangle(
; CHECK:      dispatch:
; CHECK-NEXT:   [[WHICH:%.*]] = phi i1
; CHECK-NEXT:   [[VALUE:%.*]] = phi i32
; CHECK-NEXT:   [[TRIP:%.*]] = call token @llvm.experimental.convergence.loop()
; CHECK-NEXT:   br i1 [[WHICH]], label %left, label %right
; CHECK-NOT:    anchor()
; CHECK:        call i32 @wave(i32 %l) [ "convergencectrl"(token [[TRIP]]) ]
; CHECK-NEXT:   br label %dispatch
define i32 @tangle(i1 %a) {
entry:
  br i1 %a, label %left, label %right
left:
  %l = phi i32 [ 1, %entry ], [ %r, %right ]
  %w = call i32 @wave(i32 %l)
  br label %right
right:
  %r = phi i32 [ 2, %entry ], [ %w, %left ]
  %more = icmp ult i32 %r, 100
  br i1 %more, label %left, label %exit
exit:
  ret i32 %r
}
