; RUN: weft --target=spirv-unknown-unknown -O0 -fspv-target-env=vulkan1.0 %s | FileCheck %s

; Vulkan leaves OpSRem undefined for negative operands.
; CHECK-LABEL: %remainder = OpFunction
; CHECK: [[Q:%.+]] = OpSDiv %uint [[A:%.+]] [[B:%.+]]
; CHECK-NEXT: [[P:%.+]] = OpIMul %uint [[Q]] [[B]]
; CHECK-NEXT: OpISub %uint [[A]] [[P]]
define i32 @remainder(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  ret i32 %r
}

; The sign of frem is the dividend's, unlike OpFMod's.
; CHECK-LABEL: %float_remainder = OpFunction
; CHECK: OpFRem
define float @float_remainder(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}

; CHECK-LABEL: %unordered = OpFunction
; CHECK: OpFUnordNotEqual
; CHECK: OpFOrdLessThan
; CHECK: OpIsNan
; CHECK: OpIsNan
; CHECK: OpLogicalOr
define <3 x i1> @unordered(float %a, float %b) {
  %x = fcmp une float %a, %b
  %y = fcmp olt float %a, %b
  %z = fcmp uno float %a, %b
  %v0 = insertelement <3 x i1> poison, i1 %x, i32 0
  %v1 = insertelement <3 x i1> %v0, i1 %y, i32 1
  %v2 = insertelement <3 x i1> %v1, i1 %z, i32 2
  ret <3 x i1> %v2
}

; CHECK-LABEL: %bools = OpFunction
; CHECK: [[LOW:%.+]] = OpBitwiseAnd %uint {{%.+}} %uint_1
; CHECK: [[BIT:%.+]] = OpINotEqual %bool [[LOW]] %uint_0
; CHECK: [[SUM:%.+]] = OpLogicalNotEqual %bool [[BIT]]
; CHECK: OpSelect %float [[SUM]] %float_n1 %float_0
define float @bools(i32 %a, i1 %b) {
  %bit = trunc i32 %a to i1
  %sum = add i1 %bit, %b
  %r = sitofp i1 %sum to float
  ret float %r
}

; Before SPIR-V 1.4 a select works by member and by component.
; CHECK-LABEL: %choose = OpFunction
; CHECK: OpSelect %uint
; CHECK: [[BOTH:%.+]] = OpCompositeConstruct %v2bool
; CHECK: OpSelect %v2float [[BOTH]]
define {i32, <2 x float>} @choose(i1 %c, {i32, <2 x float>} %a, {i32, <2 x float>} %b) {
  %r = select i1 %c, {i32, <2 x float>} %a, {i32, <2 x float>} %b
  ret {i32, <2 x float>} %r
}
