; RUN: weft opt -p branch-cleanup,structurize --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @work(i32)
declare void @wave(i32) convergent

; The wave operation before the `break` stays in the loop, and the one after it does not.
; CHECK-LABEL: define void @waterfall(
; CHECK:        loop.merge(ptr blockaddress(@waterfall, %left), ptr blockaddress(@waterfall, %continue), i32 0)
; CHECK:      serve:
; CHECK-NEXT:   call void @wave(i32 1)
; CHECK-NEXT:   br label %left
; CHECK:      left:
; CHECK-NEXT:   call void @wave(i32 2)
define void @waterfall(i1 %mine) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  br i1 %mine, label %serve, label %loop
serve:
  call void @wave(i32 1) [ "convergencectrl"(token %trip) ]
  call void @wave(i32 2) [ "convergencectrl"(token %start) ]
  ret void
}

; A block before a `break` is drawn into the loop, which saves a flag.
; CHECK-LABEL: define void @search(
; CHECK:        loop.merge(ptr blockaddress(@search, %end), ptr blockaddress(@search, %latch), i32 2)
; CHECK-NEXT:   br i1 %more, label %body, label %end
; CHECK:      found:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %end
; CHECK-NOT:    phi
; CHECK:        ret void
define void @search(i1 %more, i1 %hit) {
entry:
  br label %loop
loop:
  br i1 %more, label %body, label %end
body:
  br i1 %hit, label %found, label %latch
found:
  call void @work(i32 1)
  br label %end
latch:
  br label %loop, !llvm.loop !0
end:
  ret void
}

; Leaving two loops takes a flag. A pointer is computed again, where a value goes through phis.
; CHECK-LABEL: define void @two_levels(
; CHECK:        [[FLAG:%flag[0-9]*]] = phi i1
; CHECK-NEXT:   br i1 [[FLAG]], label
; CHECK-NOT:    phi ptr
; CHECK:        [[AGAIN:%.*]] = getelementptr [4 x i32], ptr %array, i32 0, i32 %{{.*}}
; CHECK-NEXT:   store i32 1, ptr [[AGAIN]]
define void @two_levels(i1 %a, i1 %b, i1 %c, i32 %n) convergent {
entry:
  %array = alloca [4 x i32]
  br label %outer
outer:
  br i1 %a, label %inner, label %done
inner:
  %i = and i32 %n, 3
  %p = getelementptr [4 x i32], ptr %array, i32 0, i32 %i
  br i1 %b, label %found, label %step
step:
  br i1 %c, label %inner, label %outer
found:
  call void @wave(i32 1)
  store i32 1, ptr %p
  br label %done
done:
  call void @wave(i32 2)
  ret void
}

; CHECK-LABEL: define void @endless(
; CHECK:        loop.merge(ptr blockaddress(@endless, %merge), ptr blockaddress(@endless, %loop), i32 0)
; CHECK:      merge:
; CHECK-NEXT:   unreachable
define void @endless() {
entry:
  br label %loop
loop:
  call void @work(i32 0)
  br label %loop
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
