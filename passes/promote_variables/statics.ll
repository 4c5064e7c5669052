; RUN: weft opt -p promote-variables --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-NOT: @pair =
; CHECK: @shared_with_callee = internal global
@pair = internal global { i32, i32 } { i32 1, i32 2 }
@shared_with_callee = internal global i32 0
@out = external global i32

define internal void @callee() noinline {
  store i32 1, ptr @shared_with_callee
  ret void
}

; CHECK-LABEL: @main(
; CHECK-NEXT: store i32 12, ptr @out
; CHECK: load i32, ptr @shared_with_callee
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  store i32 10, ptr @pair
  %a = load i32, ptr @pair
  %b = load i32, ptr getelementptr ({ i32, i32 }, ptr @pair, i32 0, i32 1)
  %sum = add i32 %a, %b
  store i32 %sum, ptr @out
  call void @callee()
  %c = load i32, ptr @shared_with_callee
  store i32 %c, ptr @out
  ret void
}
