; Derivatives are convergent, and so is whatever calls them, up to the entry point's wrapper.
; RUN: weft opt -p convergence-tokens --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-pixel"

; CHECK-LABEL: define void @wrapper(
; CHECK-NEXT:   [[ENTRY:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT:   call float @slope(float %x) [ "convergencectrl"(token [[ENTRY]]) ]
; CHECK-NEXT:   call float @plain(float %x){{$}}
define void @wrapper(float %x) {
  %a = call float @slope(float %x)
  %b = call float @plain(float %x)
  ret void
}

; CHECK-LABEL: define float @slope(
; CHECK-NEXT:   [[ENTRY:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT:   call float @llvm.spv.ddx.f32(float %x) #{{[0-9]+}} [ "convergencectrl"(token [[ENTRY]]) ]
define float @slope(float %x) {
  %d = call float @llvm.spv.ddx.f32(float %x)
  ret float %d
}

; CHECK-LABEL: define float @plain(
; CHECK-NEXT:   ret float %x
define float @plain(float %x) {
  ret float %x
}
