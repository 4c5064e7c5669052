; RUN: weft opt -p remove-redundancy --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

@shared = external global [4 x i32]
@other = external global i32
@uniform = external constant i32

declare void @barrier() convergent
declare i32 @wave(i32) convergent memory(none) willreturn
declare void @use(...) memory(none) willreturn

; CHECK-LABEL: @commuted(
; CHECK-NEXT: [[A:%.*]] = fadd float %{{.*}}, %{{[a-z0-9]+$}}
; CHECK-NEXT: fmul float [[A]], [[A]]
define float @commuted(float %x, float %y) {
  %a = fadd float %x, %y, !weft.relaxed !{}
  %b = fadd float %y, %x
  %r = fmul float %a, %b
  ret float %r
}

; CHECK-LABEL: @forwarded(
; CHECK-NOT: load
; CHECK: ret i32 7
define i32 @forwarded(i1 %c) {
  store i32 7, ptr @shared
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr @other
  store i32 2, ptr getelementptr ([4 x i32], ptr @shared, i32 0, i32 1)
  br label %join
join:
  %r = load i32, ptr @shared
  ret i32 %r
}

; CHECK-LABEL: @may_alias(
; CHECK: load i32, ptr @shared
define i32 @may_alias(i32 %i) {
  store i32 7, ptr @shared
  %p = getelementptr [4 x i32], ptr @shared, i32 0, i32 %i
  store i32 2, ptr %p
  %r = load i32, ptr @shared
  ret i32 %r
}

; CHECK-LABEL: @across_barrier(
; CHECK: call void @barrier
; CHECK-NEXT: load i32, ptr @shared
; CHECK-NOT: load
; CHECK: ret void
define void @across_barrier() convergent {
  %a = load i32, ptr @shared
  %b = load i32, ptr @uniform
  call void @barrier()
  %c = load i32, ptr @shared
  %d = load i32, ptr @uniform
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; The store comes later in the text, but earlier round the loop.
; CHECK-LABEL: @round_a_loop(
; CHECK: load i32
define i32 @round_a_loop(i1 %c) {
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %n = load i32, ptr %slot
  br i1 %c, label %body, label %done
body:
  %next = add i32 %n, 1
  store i32 %next, ptr %slot
  br label %loop
done:
  ret i32 %n
}

; CHECK-LABEL: @other_lanes(
; CHECK-COUNT-2: call i32 @wave
; CHECK-NOT: call i32 @wave
define void @other_lanes(i1 %c, i32 %x) convergent {
  %all = call i32 @wave(i32 %x)
  %same = call i32 @wave(i32 %x)
  br i1 %c, label %then, label %join
then:
  %some = call i32 @wave(i32 %x)
  call void (...) @use(i32 %all, i32 %same, i32 %some)
  br label %join
join:
  ret void
}

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i32 2, ptr @other
; CHECK-NEXT: call void @barrier
; CHECK-NEXT: store i32 3, ptr @other
define void @overwritten() convergent {
  store i32 1, ptr @other
  store i32 2, ptr @other
  call void @barrier()
  store i32 3, ptr @other
  ret void
}

; CHECK-LABEL: @known_condition(
; CHECK: select i1 false
define i32 @known_condition(i1 %c) {
  br i1 %c, label %then, label %else
then:
  ret i32 0
else:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; CHECK-LABEL: @both_sides(
; CHECK-NEXT: fmul float
; CHECK-NEXT: br i1
; CHECK-NOT: fmul
; CHECK-COUNT-2: udiv
define void @both_sides(i1 %c, float %x, i32 %n) {
  br i1 %c, label %then, label %else
then:
  %a = fmul float %x, %x
  %p = udiv i32 1, %n
  call void (...) @use(float %a, i32 %p)
  ret void
else:
  %b = fmul float %x, %x
  %q = udiv i32 1, %n
  call void (...) @use(float %b, i32 %q)
  ret void
}

; Each of the first row has one user until the second row is replaced, link by link.
; CHECK-LABEL: @equal_rows(
; CHECK-NEXT: [[A:%.*]] = add i32 %x, 1
; CHECK-NEXT: [[B:%.*]] = mul i32 [[A]], 3
; CHECK-NEXT: [[C:%.*]] = xor i32 [[B]], 5
; CHECK-NEXT: @use(i32 [[C]], i32 [[C]])
define void @equal_rows(i32 %x) {
  %a1 = add i32 %x, 1
  %b1 = mul i32 %a1, 3
  %c1 = xor i32 %b1, 5
  %a2 = add i32 %x, 1
  %b2 = mul i32 %a2, 3
  %c2 = xor i32 %b2, 5
  call void (...) @use(i32 %c1, i32 %c2)
  ret void
}

; The one user of the first comes after the second, so it is not there to be reused yet.
; CHECK-LABEL: @user_comes_later(
; CHECK-NEXT: [[A:%.*]] = add i32 %x, 1
; CHECK-NEXT: [[B:%.*]] = mul i32 [[A]], 3
; CHECK-NEXT: @use(i32 [[B]])
; CHECK-NEXT: ret i32 [[B]]
define i32 @user_comes_later(i32 %x) {
  %a1 = add i32 %x, 1
  %a2 = add i32 %x, 1
  %b2 = mul i32 %a2, 3
  call void (...) @use(i32 %b2)
  %b1 = mul i32 %a1, 3
  ret i32 %b1
}
