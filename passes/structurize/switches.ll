; RUN: weft opt -p branch-cleanup,structurize --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @work(i32)
declare void @wave(i32) convergent

; A case is listed just before the one that it falls into.
; CHECK-LABEL: define void @falls(
; CHECK:        selection.merge.p0(ptr blockaddress(@falls, %end), i32 0)
; CHECK-NEXT:   switch i64 %x, label %end [
; CHECK-NEXT:     i64 2, label %first
; CHECK-NEXT:     i64 1, label %second
; CHECK-NEXT:     i64 3, label %second
; CHECK-NOT:    phi
; CHECK:        ret void
define void @falls(i64 %x) {
entry:
  switch i64 %x, label %end [ i64 1, label %second
                              i64 2, label %first
                              i64 3, label %second ]
first:
  call void @work(i32 1)
  br label %second
second:
  call void @work(i32 2)
  br label %end
end:
  ret void
}

; Lanes with different values meet at the switch's merge block before a wave operation.
; CHECK-LABEL: define void @shared(
; CHECK:        selection.merge.p0(ptr blockaddress(@shared, %merge), i32 0)
; CHECK:      merge:
; CHECK-NEXT:   %flag = phi i1
; CHECK-NEXT:   selection.merge.p0(ptr blockaddress(@shared, %end), i32 0)
; CHECK-NEXT:   br i1 %flag, label %both, label %end
define void @shared(i32 %x) convergent {
entry:
  switch i32 %x, label %end [ i32 1, label %both
                              i32 2, label %both ]
both:
  call void @wave(i32 1)
  br label %end
end:
  call void @wave(i32 2)
  ret void
}

; `continue` leaves one switch directly, and two one at a time.
; CHECK-LABEL: define void @continues(
; CHECK:      near:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %latch
; CHECK:      far:
; CHECK-NEXT:   call void @work(i32 2)
; CHECK-NEXT:   br label %merge
define void @continues(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  switch i32 %x, label %rest [ i32 1, label %near
                               i32 2, label %inner ]
near:
  call void @work(i32 1)
  br label %latch
inner:
  switch i32 %y, label %rest [ i32 1, label %far
                               i32 2, label %other ]
far:
  call void @work(i32 2)
  br label %latch
other:
  call void @work(i32 3)
  br label %rest
rest:
  call void @work(i32 4)
  br label %latch
latch:
  call void @work(i32 5)
  br label %loop
}
