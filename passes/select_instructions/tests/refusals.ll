; RUN: split-file %s %t
; RUN: not weft opt --target=spirv-unknown-unknown -p select-instructions %t/wide.ll 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: not weft opt --target=spirv-unknown-unknown -p select-instructions %t/pointer.ll 2>&1 | FileCheck %s --check-prefix=POINTER
; RUN: not weft opt --target=spirv-unknown-unknown -p select-instructions %t/intrinsic.ll 2>&1 | FileCheck %s --check-prefix=INTRINSIC
; RUN: not weft opt --target=spirv-unknown-unknown -p select-instructions %t/operands.ll 2>&1 | FileCheck %s --check-prefix=OPERANDS
; RUN: not weft opt --target=spirv64-unknown-unknown -p select-instructions %t/varargs.ll 2>&1 | FileCheck %s --check-prefix=VARARGS

; WIDE: error: {{.*}}SPIR-V has no type like 'i2048'
; POINTER: error: {{.*}}a pointer cannot be chosen at run time
; INTRINSIC: error: {{.*}}a call to 'llvm.readcyclecounter' cannot be compiled
; OPERANDS: error: {{.*}}the operands of 'spirv.OpDot' do not fit
; VARARGS: error: {{.*}}the instruction 'va_arg' cannot be compiled

;--- wide.ll
define i32 @f(i32 %x) {
  %wide = zext i32 %x to i2048
  %narrow = trunc i2048 %wide to i32
  ret i32 %narrow
}

;--- pointer.ll
define i32 @f(i1 %c, ptr %a, ptr %b) {
  %p = select i1 %c, ptr %a, ptr %b
  %x = load i32, ptr %p
  ret i32 %x
}

;--- intrinsic.ll
define i64 @f() {
  %x = call i64 @llvm.readcyclecounter()
  ret i64 %x
}

;--- operands.ll
declare float @spirv.OpDot.f32(...)
define float @f(<2 x float> %v) {
  %x = call float (...) @spirv.OpDot.f32(<2 x float> %v)
  ret float %x
}

;--- varargs.ll
define i32 @f(ptr %list) {
  %x = va_arg ptr %list, i32
  ret i32 %x
}
