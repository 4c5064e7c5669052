; Which loops without [unroll] are unrolled.
; RUN: weft opt -p unroll --verify-each %s | FileCheck %s --check-prefixes=CHECK,TINY
; RUN: weft opt -p 'unroll(required-only=true)' --verify-each %s | FileCheck %s --check-prefixes=CHECK,KEPT

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @work(i32)
declare i32 @hlsl.immediate.i32(...) nounwind willreturn memory(none)

; CHECK-LABEL: define void @tiny(
; TINY-NOT:     phi
; TINY:         call void @work(i32 2)
; KEPT:         phi
define void @tiny() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @long(
; CHECK:        phi
define void @long() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @work(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}

; An immediate outweighs [loop].
; CHECK-LABEL: define void @offsets(
; CHECK:        call void @work(i32 -1)
; CHECK:        call void @work(i32 0)
; CHECK:        call void @work(i32 1)
define void @offsets() {
entry:
  br label %loop
loop:
  %i = phi i32 [ -1, %entry ], [ %next, %loop ]
  %offset = call i32 (...) @hlsl.immediate.i32(i32 %i)
  call void @work(i32 %offset)
  %next = add i32 %i, 1
  %more = icmp sle i32 %next, 1
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
