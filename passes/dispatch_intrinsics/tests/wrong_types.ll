; LLVM lets an intrinsic take types that its operation's row does not have.
; RUN: not weft opt -p dispatch-intrinsics,expand-intrinsics %s 2>&1 | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

define i1 @f(ptr %p) {
  ; CHECK: error: 'llvm.spv.all.p0' cannot take these types
  %all = call i1 @llvm.spv.all.p0(ptr %p)
  ret i1 %all
}
