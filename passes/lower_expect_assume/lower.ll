; RUN: weft opt -p lower-expect-assume --verify-each %s | FileCheck %s --check-prefix=DROPPED
; RUN: weft opt -p lower-expect-assume -fspv-extension=SPV_KHR_expect_assume --verify-each %s \
; RUN:   | FileCheck %s --check-prefix=NAMED

target triple = "spirv-unknown-vulkan1.3-compute"

; DROPPED-LABEL: define i32 @f(
; DROPPED-NEXT:   %sum = add i32 %x, %y
; DROPPED-NEXT:   ret i32 %sum
; DROPPED-NOT: declare

; NAMED-LABEL: define i32 @f(
; NAMED-NEXT:   %small = icmp ult i32 %x, 9
; NAMED-NEXT:   call void @llvm.spv.assume(i1 %small)
; NAMED-NEXT:   [[A:%.*]] = call i32 @llvm.spv.expect.i32(i32 %x, i32 1)
; NAMED-NEXT:   [[B:%.*]] = call i32 @llvm.spv.expect.i32(i32 %y, i32 2)
; NAMED-NEXT:   %sum = add i32 [[A]], [[B]]
define i32 @f(i32 %x, i32 %y) {
  %small = icmp ult i32 %x, 9
  call void @llvm.assume(i1 %small)
  %a = call i32 @llvm.expect.i32(i32 %x, i32 1)
  %b = call i32 @llvm.expect.with.probability.i32(i32 %y, i32 2, double 0.75)
  %sum = add i32 %a, %b
  ret i32 %sum
}
