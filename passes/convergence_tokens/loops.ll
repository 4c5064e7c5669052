; Each loop gets one token, whose parent is that of the loop around it. A second run changes nothing.
; RUN: weft opt -p convergence-tokens --verify-each %s > %t.once
; RUN: FileCheck %s < %t.once
; RUN: weft opt -p convergence-tokens,convergence-tokens %s | diff - %t.once

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @wave() convergent

; CHECK-LABEL: define void @nest(
; CHECK-NEXT: entry:
; CHECK-NEXT:   [[ENTRY:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK:      outer:
; CHECK-NEXT:   [[OUTER:%.*]] = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token [[ENTRY]]) ]
; CHECK:      inner:
; CHECK-NEXT:   [[INNER:%.*]] = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token [[OUTER]]) ]
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token [[INNER]]) ]
; CHECK:      latch:
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token [[OUTER]]) ]
; CHECK:      exit:
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token [[ENTRY]]) ]
define void @nest(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @wave()
  br i1 %a, label %inner, label %latch
latch:
  call void @wave()
  br i1 %b, label %outer, label %exit
exit:
  call void @wave()
  ret void
}

; A token that is there stays, though its block is outside the cycle. 
; CHECK-LABEL: define void @kept(
; CHECK:      leave:
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token %trip) ]
define void @kept(i1 %a) convergent {
entry:
  %start = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
  br i1 %a, label %leave, label %loop
leave:
  call void @wave() [ "convergencectrl"(token %trip) ]
  ret void
}

; CHECK-LABEL: define void @tangle(
; CHECK:      left:
; CHECK-NEXT:   [[ANCHOR:%.*]] = call token @llvm.experimental.convergence.anchor()
; CHECK-NEXT:   call void @wave() [ "convergencectrl"(token [[ANCHOR]]) ]
define void @tangle(i1 %a, i1 %b) {
entry:
  br i1 %a, label %left, label %right
left:
  call void @wave()
  br label %right
right:
  br i1 %b, label %left, label %exit
exit:
  ret void
}
