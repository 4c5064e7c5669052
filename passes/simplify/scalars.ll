; RUN: weft opt -p simplify --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

@table = internal constant [2 x i32] [i32 3, i32 9]

; CHECK-LABEL: @branches(
; CHECK-NEXT: ret i32 9
define i32 @branches(i32 %x) {
  %c = icmp ult i32 %x, 0
  br i1 %c, label %never, label %always
never:
  br label %join
always:
  br label %join
join:
  %i = phi i32 [ %x, %never ], [ 1, %always ]
  %p = getelementptr [2 x i32], ptr @table, i32 0, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @integers(
; CHECK-NEXT: [[A:%.*]] = add i32 %{{.*}}, 2
; CHECK-NEXT: [[B:%.*]] = lshr i32 [[A]], 3
; CHECK-NEXT: ret i32 [[B]]
define i32 @integers(i32 %x) {
  %a = add i32 5, %x
  %b = sub i32 %a, 3
  %c = mul i32 %b, 1
  %d = udiv i32 %c, 4
  %e = lshr i32 %d, 1
  ret i32 %e
}

; CHECK-LABEL: @booleans(
; CHECK-NEXT: ret i1 %
define i1 @booleans(i1 %b) {
  %n = zext i1 %b to i32
  %c = icmp ne i32 %n, 0
  ret i1 %c
}

; In SPIR-V the quotient is some number, and the result 0. Poison would spread.
; CHECK-LABEL: @no_poison(
; CHECK-NOT: poison
; CHECK: udiv i32 1, 0
define i32 @no_poison(i32 %mask) {
  %q = udiv i32 1, 0
  %r = and i32 %q, %mask
  ret i32 %r
}

; CHECK-LABEL: @floats(
; CHECK-NEXT: [[R:%.*]] = fmul float %{{.*}}, 1.5{{.*}}, !weft.relaxed
; CHECK-NEXT: ret float [[R]]
define float @floats(float %x) {
  %a = fadd float %x, 0.0
  %b = fmul float 3.0, %a, !weft.relaxed !{}
  %c = fdiv float %b, 2.0, !weft.relaxed !{}
  ret float %c
}

; The one shift that is left reads all 32 bits of %x.
; CHECK-LABEL: @narrowed(
; CHECK-NOT: lshr i32 %x, {{.*}} !weft.relaxed
; CHECK: fmul float %y, 1.5{{0*e\+00$}}
define i32 @narrowed(i32 %x, float %y, ptr %out) {
  %high = lshr i32 %x, 16
  %half = lshr i32 %high, 1, !weft.relaxed !{!"unsigned"}
  %full = fmul float %y, 3.0
  %low = fmul float %full, 0.5, !weft.relaxed !{}
  store float %low, ptr %out
  ret i32 %half
}

; CHECK-LABEL: @precise(
; CHECK-NEXT: fmul float %{{.*}}, 3.0
; CHECK-NEXT: fmul float %{{.*}}, 5.0
; CHECK-NEXT: fmul float %{{.*}}, 0.0
define float @precise(float %x) {
  %a = fmul float %x, 3.0, !weft.precise !{}
  %b = fmul float %a, 5.0, !weft.precise !{}
  %c = fmul float %b, 0.0, !weft.precise !{}
  ret float %c
}

; What is no longer a loop has no token.
; CHECK-LABEL: @once(
; CHECK-NEXT: [[ENTRY:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT: call void @barrier() [ "convergencectrl"(token [[ENTRY]]) ]
; CHECK-NEXT: ret void
declare void @barrier() convergent
define void @once() convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry) ]
  call void @barrier() [ "convergencectrl"(token %iteration) ]
  br i1 false, label %loop, label %done
done:
  ret void
}

; Folding one way into an irreducible cycle leaves the other.
; CHECK-LABEL: @irreducible(
; CHECK: add i32
; CHECK: ret i32
define i32 @irreducible(i1 %c) {
  br i1 false, label %left, label %right
left:
  %a = phi i32 [ 0, %0 ], [ %b, %right ]
  %next = add i32 %a, 1
  br label %right
right:
  %b = phi i32 [ 4, %0 ], [ %next, %left ]
  br i1 %c, label %left, label %done
done:
  ret i32 %b
}

; CHECK-LABEL: @uninitialized(
; CHECK-NEXT: ret float 1.0
define float @uninitialized() {
  %r = fadd float undef, 1.0
  ret float %r
}

; Every use of a frozen value sees the same.
; CHECK-LABEL: @frozen(
; CHECK-NEXT: store i32 0
; CHECK-NEXT: ret <2 x i32> <i32 0, i32 7>
define <2 x i32> @frozen(ptr %p) {
  %one = freeze i32 poison
  store i32 %one, ptr %p
  %two = freeze <2 x i32> <i32 undef, i32 7>
  ret <2 x i32> %two
}

; The header has been passed when its back edge goes.
; CHECK-LABEL: @never_repeats(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 8
define i32 @never_repeats() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 7, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 false, label %loop, label %done
done:
  ret i32 %next
}
