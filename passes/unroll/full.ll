; RUN: weft opt -p unroll --verify-each %s | FileCheck %s
; RUN: weft opt -p 'unroll(limit=3)' %s | FileCheck %s --check-prefix=LIMIT

target triple = "spirv-unknown-vulkan1.3-compute"

declare i32 @wave(i32) convergent
declare void @work(i32)

; The block before the `break` is copied with its iteration.
; CHECK-LABEL: define i32 @breaks(
; CHECK-NOT:    convergence.loop
; CHECK:        icmp eq i32 %x, 1
; CHECK:        [[FIRST:%.*]] = call i32 @wave(i32 1) [ "convergencectrl"(token %start) ]
; CHECK:        icmp eq i32 %x, 2
; CHECK:        [[SECOND:%.*]] = call i32 @wave(i32 2) [ "convergencectrl"(token %start) ]
; CHECK:        icmp eq i32 %x, 4
; CHECK:        [[THIRD:%.*]] = call i32 @wave(i32 4) [ "convergencectrl"(token %start) ]
; CHECK-NOT:    call
; CHECK:        %r = phi i32
; CHECK-DAG:      [ [[FIRST]], %found
; CHECK-DAG:      [ [[SECOND]], %found
; CHECK-DAG:      [ [[THIRD]], %found
; CHECK-DAG:      [ 8, %
; LIMIT: convergence.loop
define i32 @breaks(i32 %x) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %more = icmp ult i32 %i, 8
  br i1 %more, label %body, label %end
body:
  %hit = icmp eq i32 %x, %i
  br i1 %hit, label %found, label %latch
found:
  %w = call i32 @wave(i32 %i) [ "convergencectrl"(token %trip) ]
  br label %end
latch:
  %next = shl i32 %i, 1
  br label %loop, !llvm.loop !0
end:
  %r = phi i32 [ %i, %loop ], [ %w, %found ]
  ret i32 %r
}

; The inner loop's trips are known only in the copies of the outer one.
; CHECK-LABEL: define void @triangle(
; CHECK-NOT:    phi
; CHECK:        call void @work(i32 0)
; CHECK:        call void @work(i32 0)
; CHECK:        call void @work(i32 1)
; CHECK-NOT:    call
; CHECK:        ret void
define void @triangle() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @work(i32 %j)
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j, %i
  br i1 %again, label %inner, label %latch, !llvm.loop !0
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 2
  br i1 %more, label %outer, label %end, !llvm.loop !0
end:
  ret void
}

; [unroll(2)] with unknown trips: both copies have the one token of the loop that is left.
; CHECK-LABEL: define void @partly(
; CHECK:        [[TRIP:%.*]] = call token @llvm.experimental.convergence.loop()
; CHECK-COUNT-2: call i32 @wave({{.*}}) [ "convergencectrl"(token [[TRIP]]) ]
; CHECK-NOT:    call
; CHECK:        ret void
define void @partly(i32 %n) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  %next = call i32 @wave(i32 %i) [ "convergencectrl"(token %trip) ]
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !1
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 2}}
