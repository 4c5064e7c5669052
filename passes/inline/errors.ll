; RUN: split-file %s %t
; RUN: not weft opt -p inline %t/cycle.ll 2>&1 | FileCheck %s --check-prefix=CYCLE
; RUN: not weft opt -p 'inline(limit=4)' %t/growth.ll 2>&1 | FileCheck %s --check-prefix=GROWTH

; CYCLE: error: {{.*}}recursion is not allowed: even -> odd -> even
; GROWTH: error: {{.*}}inlining 'leaf' here copies more than the limit of 4 instructions

;--- cycle.ll
define internal void @even() {
  call void @odd()
  ret void
}
define internal void @odd() {
  call void @even()
  ret void
}
define void @f() {
  call void @even()
  ret void
}

;--- growth.ll
declare void @effect()
define internal void @leaf() {
  call void @effect()
  call void @effect()
  ret void
}
define void @f() {
  call void @leaf()
  call void @leaf()
  call void @leaf()
  ret void
}
