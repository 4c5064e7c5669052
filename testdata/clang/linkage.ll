; What is seen from outside a module, and what runs it.
; RUN: split-file %s %t
; RUN: for name in kernel formless library whole images initializer shader local outputs; do \
; RUN:   for level in -O0 -O3; do \
; RUN:     weft $level %t/$name.ll | FileCheck %t/$name.ll --implicit-check-not=LinkageAttributes || exit 1; \
; RUN:   done; done
; RUN: not weft %t/undefined.ll 2>&1 | FileCheck %t/undefined.ll
; RUN: not weft %t/reserved.ll 2>&1 | FileCheck %t/reserved.ll
; RUN: for level in -O0 -O3; do \
; RUN:   weft sim $level %t/start_up.ll --groups=2 --set Out=0*4 --expect Out=1276,1286,1276,1286 || exit 1; done
; RUN: weft sim %t/trap.ll --set arg0=0 --expect arg0=1 2>&1 | FileCheck %t/trap.ll

;--- kernel.ll
; CHECK-DAG: LinkageAttributes "unused" Export
; CHECK-DAG: LinkageAttributes "elsewhere" Import
; CHECK-DAG: LinkageAttributes "within" Export
; CHECK-DAG: LinkageAttributes "other_name" Export
; CHECK-DAG: OpName %kept
; CHECK-DAG: %plain = OpVariable %{{.*}} CrossWorkgroup %uint_5
; CHECK-DAG: %shared = OpVariable %{{.*}} Workgroup %uint_6
target triple = "spirv64-unknown-unknown"
@unused = addrspace(1) global i32 3
@elsewhere = available_externally addrspace(1) global i32 4
@plain = internal global i32 5
@shared = internal addrspace(3) global i32 6
@other_name = alias i32 (), ptr @within
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
define internal void @kept() { ret void }
define hidden i32 @within() {
  %x = load i32, ptr addrspace(1) @elsewhere
  %y = load i32, ptr addrspace(3) @shared
  store i32 %y, ptr @plain
  ret i32 %x
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @other_name()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- formless.ll
; CHECK: LinkageAttributes "maybe" Import
target triple = "spirv64-unknown-unknown"
@wide = addrspace(1) global i128 1
@empty = addrspace(1) global [0 x i32] zeroinitializer
@table = addrspace(1) global [1 x ptr] [ptr @maybe]
declare extern_weak void @maybe()
define spir_kernel void @k() {
  call void @maybe()
  ret void
}

;--- library.ll
; CHECK-DAG: LinkageAttributes "asked" Export
; CHECK-DAG: LinkageAttributes "unasked" Export
target triple = "spirv-unknown-vulkan1.3-library"
define hidden void @asked() alwaysinline "hlsl.export" { ret void }
define hidden void @unasked() { ret void }
define hidden void @helper() alwaysinline { ret void }
define hidden ptr @first(ptr %p) { ret ptr %p }

;--- whole.ll
; CHECK: LinkageAttributes "asked" Export
target triple = "spirv-unknown-vulkan1.3-library"
define hidden void @asked() "hlsl.export" { ret void }
define hidden void @unasked() { ret void }
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }

;--- images.ll
; CHECK-DAG: LinkageAttributes "draw" Import
; CHECK-DAG: LinkageAttributes "pass_on" Export
; CHECK: OpTypeImage %float 2D 2 0 0 1 Unknown
; CHECK: OpFunctionParameter %{{.*}}image
target triple = "spirv-unknown-vulkan1.3-library"
declare void @draw(target("spirv.Image", float, 1, 2, 0, 0, 1, 0))
define void @pass_on(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %image) {
  call void @draw(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %image)
  ret void
}

;--- start_up.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Entry = type { i32, ptr, ptr }
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@llvm.global_ctors = appending global [2 x %Entry] [%Entry { i32 9, ptr @second, ptr null }, %Entry { i32 1, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x %Entry] [%Entry { i32 0, ptr @last, ptr null }]
@name = private constant [4 x i8] c"Out\00"
@digits = internal addrspace(10) global i32 0
@table = internal addrspace(3) global [2 x i32] [i32 7, i32 8]
@zero = internal addrspace(3) global i32 0
define internal i32 @append(i32 %digit) {
  %old = load i32, ptr addrspace(10) @digits
  %tens = mul i32 %old, 10
  %new = add i32 %tens, %digit
  store i32 %new, ptr addrspace(10) @digits
  ret i32 %new
}
define internal void @first() {
  call i32 @append(i32 1)
  ret void
}
define internal void @second() {
  call i32 @append(i32 2)
  ret void
}
define internal void @last() {
  %all = call i32 @append(i32 6)
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 %i)
  store i32 %all, ptr addrspace(11) %p
  ret void
}
define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %token = call token @llvm.experimental.convergence.entry()
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %p = getelementptr [2 x i32], ptr addrspace(3) @table, i32 0, i32 %i
  %listed = load i32, ptr addrspace(3) %p
  %nothing = load i32, ptr addrspace(3) @zero
  %digit = add i32 %listed, %nothing
  call i32 @append(i32 %digit)
  %never = icmp eq i32 %i, 2
  br i1 %never, label %again, label %done
again:
  call void @first()
  br label %done
done:
  ret void
}

;--- initializer.ll
; CHECK-DAG: OpExecutionMode %prepare Initializer
; CHECK-DAG: OpExecutionMode %old LocalSize 8 2 1
target triple = "spirv64-unknown-unknown"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @prepare, ptr null }]
define internal spir_kernel void @prepare() { ret void }
define spir_kernel void @old() { ret void }
!opencl.kernels = !{!0}
!0 = !{ptr @old, !{!"reqd_work_group_size", i32 8, i32 2, i32 1}}

;--- shader.ll
; CHECK: OpEntryPoint Kernel %main
; CHECK: OpExecutionMode %main LocalSize 4 2 1
target triple = "spirv64-unknown-unknown"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" { ret void }

;--- local.ll
; CHECK: OpIMul
target triple = "spirv-unknown-vulkan1.3-compute"
define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

;--- outputs.ll
; CHECK-DAG: %colour = OpVariable %{{.*}} Output %float_2
; CHECK-DAG: %table = OpVariable %{{.*}} Private %
target triple = "spirv-unknown-vulkan1.3-pixel"
@colour = addrspace(8) global float 2.0, !spirv.Decorations !{!{i32 30, i32 0}}
@index = external addrspace(7) constant i32, !spirv.Decorations !{!{i32 30, i32 0}}
@table = internal addrspace(2) constant [2 x float] [float 3.0, float 4.0]
define void @main() "hlsl.shader"="pixel" {
  %i = load i32, ptr addrspace(7) @index
  %p = getelementptr [2 x float], ptr addrspace(2) @table, i32 0, i32 %i
  %x = load float, ptr addrspace(2) %p
  %y = load float, ptr addrspace(8) @colour
  %z = fadd float %x, %y
  store float %z, ptr addrspace(8) @colour
  ret void
}

;--- undefined.ll
; CHECK: error: the variable 'missing' is used but never defined
target triple = "spirv-unknown-vulkan1.3-pixel"
@missing = external addrspace(10) global float
@colour = external addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}}
define void @main() "hlsl.shader"="pixel" {
  %x = load float, ptr addrspace(10) @missing
  store float %x, ptr addrspace(8) @colour
  ret void
}

;--- reserved.ll
; CHECK: error: '__spirv_Unheard' is called but never defined
target triple = "spirv-unknown-vulkan1.3-library"
declare void @__spirv_Unheard()
define void @f() {
  call void @__spirv_Unheard()
  ret void
}

;--- trap.ll
; CHECK: warning: SPIR-V cannot abort, so 'panic' returns at 'llvm.trap'
target triple = "spirv64-unknown-unknown"
define internal void @panic() noreturn noinline {
  call void @llvm.trap()
  unreachable
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  call void @panic()
  store i32 2, ptr addrspace(1) %out
  ret void
}
