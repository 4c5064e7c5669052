; RUN: weft opt --target=spirv-unknown-unknown -p select-instructions,drop-unused,declare-capabilities,emit,validate %s > /dev/null
; RUN: weft --target=spirv-unknown-unknown -O0 %s | FileCheck %s

; CHECK-LABEL: %construct = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpCompositeConstruct %v4float {{%[0-9a-z_]+}} {{%[0-9a-z_]+}} %float_1{{$}}
; CHECK-NEXT: OpReturnValue
define <4 x float> @construct(<2 x float> %xy, float %z) {
  %wide = shufflevector <2 x float> %xy, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %v2 = insertelement <4 x float> %wide, float %z, i32 2
  %v3 = insertelement <4 x float> %v2, float 1.0, i32 3
  ret <4 x float> %v3
}

; CHECK-LABEL: %swizzle = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpVectorShuffle %v2float {{%.+}} {{%.+}} 3 5
; CHECK-NEXT: OpReturnValue
define <2 x float> @swizzle(<4 x float> %a, <3 x float> %b) {
  %w = extractelement <4 x float> %a, i32 3
  %y = extractelement <3 x float> %b, i32 1
  %v0 = insertelement <2 x float> poison, float %w, i32 0
  %v1 = insertelement <2 x float> %v0, float %y, i32 1
  ret <2 x float> %v1
}

; CHECK-LABEL: %deep = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpCompositeExtract %float {{%.+}} 1 4 2
; CHECK-NEXT: OpReturnValue
define float @deep({i32, [5 x <3 x float>]} %s) {
  %array = extractvalue {i32, [5 x <3 x float>]} %s, 1
  %vector = extractvalue [5 x <3 x float>] %array, 4
  %z = extractelement <3 x float> %vector, i32 2
  ret float %z
}

; CHECK-LABEL: %one_member = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpCompositeInsert {{%.+}} %uint_7 {{%.+}} 1 2
; CHECK-NEXT: OpReturnValue
define {i32, [9 x i32]} @one_member({i32, [9 x i32]} %s) {
  %r = insertvalue {i32, [9 x i32]} %s, i32 7, 1, 2
  ret {i32, [9 x i32]} %r
}

; CHECK-LABEL: %scale = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpMatrixTimesScalar %mat2v3float
; CHECK-NEXT: OpReturnValue
define [2 x <3 x float>] @scale([2 x <3 x float>] %m, float %s) {
  %one = insertelement <3 x float> poison, float %s, i32 0
  %splat = shufflevector <3 x float> %one, <3 x float> poison, <3 x i32> zeroinitializer
  %row0 = extractvalue [2 x <3 x float>] %m, 0
  %row1 = extractvalue [2 x <3 x float>] %m, 1
  %scaled0 = fmul <3 x float> %row0, %splat
  %scaled1 = fmul <3 x float> %splat, %row1
  %m0 = insertvalue [2 x <3 x float>] poison, <3 x float> %scaled0, 0
  %m1 = insertvalue [2 x <3 x float>] %m0, <3 x float> %scaled1, 1
  ret [2 x <3 x float>] %m1
}
