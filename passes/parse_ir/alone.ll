; RUN: weft opt -p parse-ir %s | FileCheck %s
; RUN: llvm-as %s -o - | weft opt -p parse-ir - | FileCheck %s

; Text and bitcode give one module, with its triple in full.
; CHECK: target triple = "spirv-unknown-vulkan1.3-compute"
; CHECK: add i32 %{{.*}}, 7
target triple = "spirv1.6-pc-vulkan-compute"

define i32 @f(i32 %x) {
  %sum = add i32 %x, 7
  ret i32 %sum
}
