; RUN: weft opt -p remove-redundancy --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; %b is %a. %c is updated alike, but starts otherwise.
; CHECK-LABEL: @twins(
; CHECK: [[A:%.*]] = phi float [ 0.0
; CHECK-NEXT: [[C:%.*]] = phi float [ 1.0
; CHECK-NEXT: br i1
; CHECK-COUNT-2: = phi
; CHECK-NEXT: br i1
; CHECK: fmul float [[A]], [[C]]
define float @twins(i1 %update, i1 %again) {
entry:
  br label %header
header:
  %a = phi float [ 0.0, %entry ], [ %a.next, %latch ]
  %b = phi float [ 0.0, %entry ], [ %b.next, %latch ]
  %c = phi float [ 1.0, %entry ], [ %c.next, %latch ]
  br i1 %update, label %then, label %latch
then:
  %sum = fadd float %a, 2.0
  br label %latch
latch:
  %a.next = phi float [ %a, %header ], [ %sum, %then ]
  %b.next = phi float [ %b, %header ], [ %sum, %then ]
  %c.next = phi float [ %c, %header ], [ %sum, %then ]
  br i1 %again, label %header, label %end
end:
  %product = fmul float %b, %c
  ret float %product
}

; %a stays, with %a.next. If the first in each block did, every merge would move all the uses so far.
; CHECK-LABEL: @in_another_order(
; CHECK: header:
; CHECK-NEXT: %a = phi
; CHECK-NEXT: br i1
; CHECK: latch:
; CHECK-NEXT: %a.next = phi
; CHECK-NEXT: br i1
define float @in_another_order(i1 %update, i1 %again) {
entry:
  br label %header
header:
  %c = phi float [ 0.0, %entry ], [ %c.next, %latch ]
  %b = phi float [ 0.0, %entry ], [ %b.next, %latch ]
  %a = phi float [ 0.0, %entry ], [ %a.next, %latch ]
  br i1 %update, label %then, label %latch
then:
  %sum = fadd float %b, %c
  br label %latch
latch:
  %a.next = phi float [ %a, %header ], [ %sum, %then ]
  %b.next = phi float [ %b, %header ], [ %sum, %then ]
  %c.next = phi float [ %c, %header ], [ %sum, %then ]
  br i1 %again, label %header, label %end
end:
  ret float %c.next
}
