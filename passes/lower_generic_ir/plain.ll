; testdata/foreign_ir checks values. This checks what has none to compare.
; RUN: weft opt -p lower-generic-ir --verify-each %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

; CHECK-LABEL: @notes(
; CHECK-NEXT: store i32 1, ptr %p
; CHECK-NEXT: ret i1 false
define i1 @notes(ptr %p, i32 %x) {
  %start = call ptr @llvm.invariant.start(i64 4, ptr %p)
  %q = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @llvm.prefetch(ptr %q, i32 0, i32 0, i32 1)
  store i32 1, ptr %q
  call void (...) @llvm.fake.use(i32 %x)
  call void @llvm.invariant.end(ptr %start, i64 4, ptr %p)
  %known = call i1 @llvm.is.constant(i32 %x)
  ret i1 %known
}

; Another rounding mode stays, to be refused.
; CHECK-LABEL: @constrained(
; CHECK-NEXT: fmul float %x, %x, !weft.precise
; CHECK-NEXT: @llvm.sqrt.f32
; CHECK-NEXT: @llvm.experimental.constrained.fadd
define float @constrained(float %x) strictfp {
  %a = call float @llvm.experimental.constrained.fmul(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %b = call float @llvm.experimental.constrained.sqrt(float %a, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  %c = call float @llvm.experimental.constrained.fadd(float %b, float %x, metadata !"round.upward", metadata !"fpexcept.strict")
  ret float %c
}

; Two rows and one column, times one row and two columns; then its transpose, stored by columns.
; CHECK-LABEL: @matrices(
; CHECK-COUNT-4: fmul float
; CHECK: shufflevector {{.*}} <i32 0, i32 2, i32 1, i32 3>
; CHECK-COUNT-4: store float
define void @matrices(<2 x float> %a, <2 x float> %b, ptr %p) {
  %m = call <4 x float> @llvm.matrix.multiply(<2 x float> %a, <2 x float> %b, i32 2, i32 1, i32 2)
  %t = call <4 x float> @llvm.matrix.transpose(<4 x float> %m, i32 2, i32 2)
  call void @llvm.matrix.column.major.store(<4 x float> %t, ptr %p, i64 3, i1 false, i32 2, i32 2)
  ret void
}
