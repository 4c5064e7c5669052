; RUN: weft opt -p simplify --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: @swizzle_of_swizzle(
; CHECK-NEXT: [[R:%.*]] = shufflevector <4 x float> %{{.*}}, <4 x float> poison, <2 x i32> <i32 1, i32 3>
; CHECK-NEXT: ret <2 x float> [[R]]
define <2 x float> @swizzle_of_swizzle(<4 x float> %v) {
  %a = shufflevector <4 x float> %v, <4 x float> poison, <3 x i32> <i32 3, i32 2, i32 1>
  %b = shufflevector <3 x float> %a, <3 x float> poison, <2 x i32> <i32 2, i32 0>
  ret <2 x float> %b
}

; CHECK-LABEL: @rebuilt(
; CHECK-NEXT: ret <2 x float> %
define <2 x float> @rebuilt(<2 x float> %v) {
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %a = insertelement <2 x float> poison, float %x, i32 0
  %b = insertelement <2 x float> %a, float %y, i32 1
  ret <2 x float> %b
}

; CHECK-LABEL: @extended(
; CHECK-NEXT: shufflevector <2 x float> %{{.*}}, <2 x float> splat (float 1.0{{.*}}), <3 x i32> <i32 0, i32 1, i32 2>
; CHECK-NEXT: ret
define <3 x float> @extended(<2 x float> %v) {
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %a = insertelement <3 x float> poison, float %x, i32 0
  %b = insertelement <3 x float> %a, float %y, i32 1
  %c = insertelement <3 x float> %b, float 1.0, i32 2
  ret <3 x float> %c
}

; CHECK-LABEL: @from_splat(
; CHECK-NEXT: ret float %
define float @from_splat(float %x) {
  %a = insertelement <4 x float> poison, float %x, i32 0
  %b = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> zeroinitializer
  %r = extractelement <4 x float> %b, i32 2
  ret float %r
}
