; Operations are variadic, so LLVM's verifier lets these through.
; RUN: not weft opt -p dispatch-intrinsics --target=spirv-unknown-vulkan1.3-compute %s 2>&1 | FileCheck %s

; CHECK: error: 'hlsl.countbits.i32' cannot take these types
; CHECK: error: 'hlsl.countbits.i32' cannot take these types
; CHECK: error: 'hlsl.sample.v4f32' cannot take these types
define void @f(float %x) {
  %none = call i32 (...) @hlsl.countbits.i32()
  %float = call i32 (...) @hlsl.countbits.i32(float %x)
  %few = call <4 x float> (...) @hlsl.sample.v4f32(float %x)
  ret void
}

declare i32 @hlsl.countbits.i32(...)
declare <4 x float> @hlsl.sample.v4f32(...)
