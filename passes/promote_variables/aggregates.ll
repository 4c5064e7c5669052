; RUN: weft opt -p promote-variables --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

%Big = type { float, <4 x float>, [8 x i32], { i32, float } }

@input = external constant %Big
@mutable = external global [8 x i32]

; Only the member that is read gets a phi.
; CHECK-LABEL: @joined(
; CHECK-NOT: insertvalue
; CHECK: [[R:%.*]] = phi float
; CHECK-NEXT: ret float [[R]]
define float @joined(i1 %c, float %x) {
  %s = alloca %Big
  store %Big zeroinitializer, ptr %s
  %member = getelementptr %Big, ptr %s, i32 0, i32 3, i32 1
  br i1 %c, label %set, label %join
set:
  store float %x, ptr %member
  store float 2.0, ptr %s
  br label %join
join:
  %r = load float, ptr %member
  ret float %r
}

; CHECK-LABEL: @narrowed(
; CHECK-NEXT: [[P:%.*]] = getelementptr %Big, ptr @input, i32 0, i32 3, i32 0
; CHECK-NEXT: [[R:%.*]] = load i32, ptr [[P]]
; CHECK-NEXT: ret i32 [[R]]
define i32 @narrowed() {
  %s = alloca %Big
  %whole = load %Big, ptr @input
  store %Big %whole, ptr %s
  %p = getelementptr %Big, ptr %s, i32 0, i32 3, i32 0
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @in_place(
; CHECK-NEXT: [[P:%.*]] = getelementptr %Big, ptr @input, i32 0, i32 2, i32 %{{.*}}
; CHECK-NEXT: load i32, ptr [[P]]
define i32 @in_place(i32 %i) {
  %s = alloca %Big
  %whole = load %Big, ptr @input
  store %Big %whole, ptr %s
  %p = getelementptr %Big, ptr %s, i32 0, i32 2, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; A copy of memory that changes must stay a copy.
; CHECK-LABEL: @snapshot(
; CHECK-NEXT: alloca [8 x i32]
define i32 @snapshot(i32 %i) {
  %copy = alloca [8 x i32]
  %whole = load [8 x i32], ptr @mutable
  store [8 x i32] %whole, ptr %copy
  store i32 1, ptr @mutable
  %p = getelementptr [8 x i32], ptr %copy, i32 0, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @split(
; CHECK-NEXT: [[A:%.*]] = alloca [8 x i32]
; CHECK-NOT: alloca
; CHECK: getelementptr [8 x i32], ptr [[A]], i32 0, i32 %
; CHECK: fadd float 1.5{{.*}}, %
define float @split(i32 %i, i32 %j) {
  %s = alloca %Big
  store float 1.5, ptr %s
  %p = getelementptr %Big, ptr %s, i32 0, i32 2, i32 %i
  store i32 3, ptr %p
  %q = getelementptr %Big, ptr %s, i32 0, i32 2, i32 %j
  %n = load i32, ptr %q
  %f = uitofp i32 %n to float
  %x = load float, ptr %s
  %r = fadd float %x, %f
  ret float %r
}

; CHECK-LABEL: @component(
; CHECK-NEXT: [[R:%.*]] = insertelement <4 x float> %{{.*}}, float 1.0{{.*}}, i32 %
; CHECK-NEXT: ret <4 x float> [[R]]
define <4 x float> @component(<4 x float> %v, i32 %i) {
  %slot = alloca <4 x float>
  %index = alloca i32
  store i32 %i, ptr %index
  store <4 x float> %v, ptr %slot
  %n = load i32, ptr %index
  %p = getelementptr <4 x float>, ptr %slot, i32 0, i32 %n
  store float 1.0, ptr %p
  %r = load <4 x float>, ptr %slot
  ret <4 x float> %r
}

; A member that the loop does not change is known after it.
; CHECK-LABEL: @round_a_loop(
; CHECK: ret i32 5
define i32 @round_a_loop(i1 %c, float %x) {
  %s = alloca { i32, float }
  store i32 5, ptr %s
  br label %loop
loop:
  %p = getelementptr { i32, float }, ptr %s, i32 0, i32 1
  store float %x, ptr %p
  br i1 %c, label %loop, label %done
done:
  %r = load i32, ptr %s
  ret i32 %r
}

; CHECK-LABEL: @past_a_dead_loop(
; CHECK-NEXT: ret i32 5
define i32 @past_a_dead_loop(i1 %c, float %x) {
  %s = alloca { i32, float }
  store i32 5, ptr %s
  br i1 false, label %loop, label %done
loop:
  br i1 %c, label %set, label %latch
set:
  %p = getelementptr { i32, float }, ptr %s, i32 0, i32 1
  store float %x, ptr %p
  br label %latch
latch:
  br i1 %c, label %loop, label %done
done:
  %r = load i32, ptr %s
  ret i32 %r
}
