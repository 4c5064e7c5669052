; RUN: weft opt -p split-long-vectors --verify-each %s | FileCheck %s --implicit-check-not='<6 x'

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: define float @one_component
; CHECK-NEXT:  [[IS:%.*]] = icmp eq i32 %i, 4
; CHECK-NEXT:  [[PART:%.*]] = select i1 [[IS]], float %x, float 1.0
; CHECK-NEXT:  [[SUM:%.*]] = fadd float [[PART]], [[PART]]
; CHECK-NEXT:  ret float [[SUM]]
define float @one_component(float %x, i32 %i) {
  %m = insertelement <6 x float> splat (float 1.0), float %x, i32 %i
  %sum = fadd <6 x float> %m, %m
  %y = extractelement <6 x float> %sum, i32 4
  ret float %y
}

; CHECK-LABEL: define <4 x float> @short
; CHECK-NEXT:  fadd <4 x float>
define <4 x float> @short(<4 x float> %v) {
  %sum = fadd <4 x float> %v, %v
  ret <4 x float> %sum
}

; What keeps or passes one holds an array.
; CHECK-LABEL: define [6 x float] @kept({ i32, [6 x float] }
; CHECK:       load [6 x float], ptr @table
; CHECK-COUNT-6: phi float
; CHECK:       ret [6 x float]
define <6 x float> @kept({ i32, <6 x float> } %pair, i1 %again) {
entry:
  %step = load <6 x float>, ptr @table
  %first = extractvalue { i32, <6 x float> } %pair, 1
  br label %loop
loop:
  %sum = phi <6 x float> [ %first, %entry ], [ %next, %loop ]
  %next = fadd <6 x float> %sum, %step
  br i1 %again, label %loop, label %done
done:
  ret <6 x float> %next
}

@table = internal global <6 x float> splat (float 2.0)
