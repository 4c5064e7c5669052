; RUN: weft opt -p branch-cleanup --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: define i32 @on_bool(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %x, label %yes, label %no, !hlsl.controlflow.hint
; CHECK-NOT:  never:
define i32 @on_bool(i1 %x) {
entry:
  switch i1 %x, label %never [ i1 false, label %no
                               i1 true, label %yes ], !hlsl.controlflow.hint !0
yes:
  ret i32 1
no:
  ret i32 0
never:
  ret i32 2
}

; CHECK-LABEL: define i32 @narrow(
; CHECK:        [[WIDE:%.*]] = zext i3 %x to i32
; CHECK-NEXT:   switch i32 [[WIDE]], label %other [
; CHECK-NEXT:     i32 1, label %a
; CHECK-NEXT:     i32 7, label %b
; CHECK-NEXT:   ]
define i32 @narrow(i3 %x) {
entry:
  switch i3 %x, label %other [ i3 1, label %a
                               i3 -1, label %b
                               i3 2, label %other ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 0
}

; CHECK-LABEL: define i32 @too_wide(
; CHECK:        icmp eq i128 %x, 1
; CHECK:        icmp eq i128 %x, 2
; CHECK:        phi i32 [ 7, %cases ], [ 8, %a ]
define i32 @too_wide(i128 %x, ptr %p) {
entry:
  switch i128 %x, label %end [ i128 1, label %a
                               i128 2, label %b ]
a:
  store i32 1, ptr %p
  br label %end
b:
  ret i32 2
end:
  %r = phi i32 [ 7, %entry ], [ 8, %a ]
  ret i32 %r
}

; CHECK-LABEL: define i32 @no_choice(
; CHECK-NEXT: entry:
; CHECK-NEXT:   ret i32 2
define i32 @no_choice(i1 %c, i64 %x) {
entry:
  br i1 %c, label %same, label %same
same:
  switch i64 %x, label %constant []
constant:
  switch i32 5, label %a [ i32 5, label %b ]
a:
  ret i32 1
b:
  ret i32 2
}

!0 = !{!"hlsl.controlflow.hint", i32 1}
