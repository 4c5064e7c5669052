; RUN: weft opt -p branch-cleanup,structurize --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @work(i32)

; Each selection has a merge block of its own.
; CHECK-LABEL: define i32 @nested(
; CHECK:        selection.merge.p0(ptr blockaddress(@nested, %end), i32 2)
; CHECK-NEXT:   br i1 %a, label %outer, label %end
; CHECK:        selection.merge.p0(ptr blockaddress(@nested, [[MERGE:%[a-z0-9]+]]), i32 0)
; CHECK-NEXT:   br i1 %b, label %inner, label [[MERGE]]
; CHECK:        [[INNER:%.*]] = phi i32 [ 3, %inner ], [ 2, %outer ]
; CHECK:      end:
; CHECK-NEXT:   %r = phi i32 [ [[INNER]], [[MERGE]] ], [ 1, %entry ]
define i32 @nested(i1 %a, i1 %b) {
entry:
  br i1 %a, label %outer, label %end, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 1}
outer:
  br i1 %b, label %inner, label %end
inner:
  call void @work(i32 0)
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 2, %outer ], [ 3, %inner ]
  ret i32 %r
}

; What follows an arm that returns comes in sequence.
; CHECK-LABEL: define i32 @guards(
; CHECK:        selection.merge.p0(ptr blockaddress(@guards, %second), i32 0)
; CHECK:        selection.merge.p0(ptr blockaddress(@guards, %last), i32 0)
define i32 @guards(i1 %a, i1 %b) {
entry:
  br i1 %a, label %one, label %second
one:
  ret i32 1
second:
  br i1 %b, label %two, label %last
two:
  ret i32 2
last:
  ret i32 3
}

; A jump over other code breaks out of a wrapper, and needs no flag.
; CHECK-LABEL: define void @inlined_return(
; CHECK:        selection.merge.p0(ptr blockaddress(@inlined_return, %after), i32 0)
; CHECK-NEXT:   switch i32 0, label %once
; CHECK-NOT:    phi
; CHECK:      test:
; CHECK-NEXT:   br i1 %b, label %after, label
; CHECK-NOT:    phi
; CHECK:        ret void
define void @inlined_return(i1 %a, i1 %b) {
entry:
  br i1 %a, label %test, label %rest
test:
  br i1 %b, label %after, label %rest
rest:
  call void @work(i32 0)
  br label %after
after:
  call void @work(i32 1)
  call void @work(i32 2)
  call void @work(i32 3)
  call void @work(i32 4)
  ret void
}

; A bare return is copied instead.
; CHECK-LABEL: define i32 @shared_return(
; CHECK-NOT:    switch
; CHECK:        ret i32 1
; CHECK-NOT:    phi
; CHECK:        ret i32 2
define i32 @shared_return(i1 %a, i1 %b) {
entry:
  br i1 %a, label %test, label %rest
test:
  br i1 %b, label %end, label %rest
rest:
  call void @work(i32 0)
  br label %end
end:
  %r = phi i32 [ 1, %test ], [ 2, %rest ]
  ret i32 %r
}
