; A graph that is already clean needs no other pass.
; RUN: weft opt -p structurize --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare void @work(i32)

; CHECK:      selection.merge.p0(ptr blockaddress(@diamond, %end)
; CHECK-NEXT: br i1 %a, label %left, label %right
define void @diamond(i1 %a) {
entry:
  br i1 %a, label %left, label %right
left:
  call void @work(i32 0)
  br label %end
right:
  call void @work(i32 1)
  br label %end
end:
  call void @work(i32 2)
  ret void
}
