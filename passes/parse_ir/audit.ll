; What would change a program's meaning, and has no form in SPIR-V, is an error that names it.
; RUN: split-file %s %t
; RUN: for name in assembly bundle convention ctor endian ifunc initialized kernel matrix model required \
; RUN:   shared sizes subgroup twice; do \
; RUN:   not weft opt -p parse-ir %t/$name.ll 2>&1 | FileCheck %t/$name.ll || exit 1; done
; RUN: for name in harmless unknown unreached unexported; do \
; RUN:   weft opt -p parse-ir %t/$name.ll 2>&1 | FileCheck %t/$name.ll --implicit-check-not=error: || exit 1; done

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
target triple = "spirv64"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @prepare, ptr null }]
@ready = addrspace(1) global i32 0
define internal void @prepare() {
  store i32 1, ptr addrspace(1) @ready
  ret void
}

;--- endian.ll
; CHECK: a big-endian data layout
target datalayout = "E"

;--- ifunc.ll
; CHECK: an 'ifunc', which 'f' has
@f = ifunc void (), ptr @resolve
define ptr @resolve() { ret ptr null }
define void @g() {
  call void @f()
  ret void
}

;--- initialized.ll
; CHECK: initialized.ll:2:1: error: {{.*}} a first value in the memory of a group, without a compute shader
@count = addrspace(3) global i32 7
define i32 @f() {
  %count = load i32, ptr addrspace(3) @count
  ret i32 %count
}

;--- kernel.ll
; CHECK: the Vulkan target cannot express the calling convention 'spir_kernel'
define spir_kernel void @k() { ret void }

;--- matrix.ll
; CHECK: a long vector as an input or output (Clang's form of a matrix), which 'M' has
@M = external addrspace(7) constant <16 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
define void @main() "hlsl.shader"="vertex" {
  %m = load <16 x float>, ptr addrspace(7) @M
  ret void
}

;--- model.ll
; CHECK: the models in !spirv.MemoryModel
!spirv.MemoryModel = !{!0}
!0 = !{i32 0, i32 3}

;--- required.ll
; CHECK: cannot express !reqd_future, which 'f' has
define void @f() !reqd_future !{} { ret void }

;--- shared.ll
; CHECK: 'thread_local' in memory that threads share, which 'own' has
target triple = "spirv64"
@own = internal thread_local addrspace(1) global i32 0
define void @f() {
  store i32 1, ptr addrspace(1) @own
  ret void
}

;--- sizes.ll
; CHECK: two sizes of a group
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !reqd_work_group_size !{i32 2, i32 1, i32 1} {
  ret void
}

;--- subgroup.ll
; CHECK: the Vulkan target cannot express !intel_reqd_sub_group_size
define void @f() !intel_reqd_sub_group_size !{i32 8} { ret void }

;--- twice.ll
; CHECK: the attribute 'returns_twice', which 'setjmp' has
declare void @setjmp() returns_twice
define void @f() {
  call void @setjmp()
  ret void
}

;--- unknown.ll
; CHECK: unknown.ll:4:1: warning: 'spirv.Capability' is not known, and is ignored [-Wignored-ir]
; CHECK: unknown.ll:5:1: warning: 'hlsl.future' is not known
; CHECK: unknown.ll:5:1: warning: 'spirv.Future' is not known
!spirv.Capability = !{}
define void @f() "hlsl.future"="1" { ret void, !spirv.Future !{} }

;--- unreached.ll
; CHECK: warning: the ifunc 'chosen' is left out
; CHECK: warning: 'k' is left out: its calling convention 'amdgpu_kernel' makes no entry point
; CHECK: define void @main
target triple = "spirv-unknown-vulkan1.3-compute"
@own = thread_local addrspace(3) global i32 7
@chosen = ifunc void (), ptr @resolve
define internal ptr @resolve() { ret ptr null }
define amdgpu_kernel void @k() {
  call void @helper(ptr null)
  ret void
}
define internal void @helper(ptr swiftasync %context) {
  store i32 1, ptr addrspace(3) @own
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }

;--- unexported.ll
; CHECK: warning: 'other_name' is not exported: SPIR-V has no alias of a variable
; CHECK: warning: 'own' is not exported: it is 'thread_local'
; CHECK: load i32, ptr addrspace(1) @own
target triple = "spirv64"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @idle, ptr null }]
@own = thread_local addrspace(1) global i32 3
@other_name = alias i32, ptr addrspace(1) @own
define internal void @idle() { ret void }
define x86_stdcallcc i32 @f() returns_twice gc "shadow-stack" {
  %x = load i32, ptr addrspace(1) @other_name
  ret i32 %x
}
!hlsl.cbs = !{}

;--- harmless.ll
; CHECK: warning: 'hlsl.wavesize' has no SPIR-V form
; CHECK: define fastcc void @f
$f = comdat any
declare ptx_kernel void @unused() returns_twice
define tailcc void @g() { ret void }
define spir_kernel void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }
define fastcc void @f(ptr nonnull %p) cold "hlsl.export" "hlsl.wavesize"="8,0,0" "frame-pointer"="all" section "text" comdat !mine !{} {
  store i32 0, ptr %p, !nontemporal !{i32 1}
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
!spirv.MemoryModel = !{!0}
!0 = !{i32 0, i32 1}
