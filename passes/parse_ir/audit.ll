; What would change a program's meaning, and has no form in SPIR-V, is an error that names it.
; RUN: split-file %s %t
; RUN: for name in assembly bundle convention ctor endian ifunc initialized kernel metadata model \
; RUN:   naked named shared sizes string subgroup; do \
; RUN:   not weft opt -p parse-ir %t/$name.ll 2>&1 | FileCheck %t/$name.ll || exit 1; done
; RUN: weft opt -p parse-ir %t/harmless.ll 2>&1 | FileCheck %t/harmless.ll --implicit-check-not=error

;--- assembly.ll
; CHECK: assembly.ll:2:1: error: the Vulkan target cannot express 'module asm'
module asm "nop"

;--- bundle.ll
; CHECK: error: the Vulkan target cannot express the operand bundle 'deopt'
define void @f() {
  call void @f() [ "deopt"() ]
  ret void
}

;--- convention.ll
; CHECK: convention.ll:3:1: error: the OpenCL target cannot express the calling convention 'ptx_kernel', which 'k' has
target triple = "spirv64"
define ptx_kernel void @k() { ret void }

;--- ctor.ll
; CHECK: a place in 'llvm.global_ctors', which 'prepare' has
target triple = "spirv-unknown-vulkan1.3-compute"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @prepare, ptr null }]
define internal void @prepare() { ret void }

;--- endian.ll
; CHECK: a big-endian data layout
target datalayout = "E"

;--- ifunc.ll
; CHECK: an 'ifunc', which 'f' has
@f = ifunc void (), ptr @resolve
define ptr @resolve() { ret ptr null }

;--- initialized.ll
; CHECK: initialized.ll:2:1: error: {{.*}} a first value in the memory of a group, which 'count' has
@count = addrspace(3) global i32 7

;--- kernel.ll
; CHECK: the Vulkan target cannot express the calling convention 'spir_kernel'
define spir_kernel void @k() { ret void }

;--- metadata.ll
; CHECK: cannot express !spirv.Future, which 'f' has
define void @f() { ret void, !spirv.Future !{} }

;--- model.ll
; CHECK: the models in !spirv.MemoryModel
!spirv.MemoryModel = !{!0}
!0 = !{i32 0, i32 3}

;--- naked.ll
; CHECK: the attribute 'naked', which 'f' has
define void @f() naked { unreachable }

;--- named.ll
; CHECK: named.ll:2:1: error: the Vulkan target cannot express !spirv.Capability
!spirv.Capability = !{}

;--- shared.ll
; CHECK: 'thread_local' in memory that threads share, which 'own' has
target triple = "spirv64"
@own = thread_local addrspace(1) global i32 0

;--- sizes.ll
; CHECK: two sizes of a group
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !reqd_work_group_size !{i32 2, i32 1, i32 1} {
  ret void
}

;--- string.ll
; CHECK: the attribute 'hlsl.future', which 'f' has
define void @f() "hlsl.future"="1" { ret void }

;--- subgroup.ll
; CHECK: the Vulkan target cannot express !intel_reqd_sub_group_size
define void @f() !intel_reqd_sub_group_size !{i32 8} { ret void }

;--- harmless.ll
; CHECK: warning: 'hlsl.wavesize' has no SPIR-V form
; CHECK: define fastcc void @f
$f = comdat any
declare ptx_kernel void @unused() returns_twice
define tailcc void @g() { ret void }
define spir_kernel void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }
define fastcc void @f(ptr nonnull %p) cold "hlsl.wavesize"="8,0,0" "frame-pointer"="all" section "text" comdat !mine !{} {
  store i32 0, ptr %p, !nontemporal !{i32 1}
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
!spirv.MemoryModel = !{!0}
!0 = !{i32 0, i32 1}
