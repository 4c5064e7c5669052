; RUN: weft opt -p inline --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

@out = external global i32

; CHECK-NOT: define {{.*}}@twice
define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %a = load i32, ptr %slot
  %b = shl i32 %a, 1
  ret i32 %b
}

; CHECK-NOT: define {{.*}}@early
define internal i32 @early(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %zero, label %other
zero:
  ret i32 7
other:
  %t = call i32 @twice(i32 %x)
  ret i32 %t
}

; CHECK-NOT: define {{.*}}@unreached
define internal void @unreached() {
  call void @unreached()
  ret void
}

; CHECK: define internal i32 @kept(
define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

; A call may not pass a pointer to a global, so `noinline` is ignored.
; CHECK-NOT: define {{.*}}@illegal
define internal void @illegal(ptr %p, i32 %x) noinline {
  store i32 %x, ptr %p
  ret void
}

; CHECK-LABEL: define void @exported(
; CHECK-NOT: alloca
; CHECK: shl i32
; CHECK: shl i32
; CHECK: [[R:%.*]] = phi i32 [ 7,
; CHECK: [[K:%.*]] = call i32 @kept(i32 [[R]])
; CHECK-NEXT: store i32 [[K]], ptr @out
define void @exported(i32 %x) {
  %a = call i32 @twice(i32 %x)
  %b = call i32 @early(i32 %a)
  %c = call i32 @kept(i32 %b)
  call void @illegal(ptr @out, i32 %c)
  ret void
}
