; RUN: split-file %s %t
; RUN: weft %t/pixel.ll | FileCheck %s --check-prefix=PIXEL
; RUN: weft -O0 %t/pixel.ll | FileCheck %s --check-prefix=PIXEL
; RUN: weft %t/shared.ll | FileCheck %s --check-prefix=SHARED --implicit-check-not=BuiltIn
; RUN: weft sim %t/conversions.ll --set arg0=0*3 --set arg1=-2.5 --expect arg0=-3,0,16777215
; RUN: weft %t/depth.ll | FileCheck %s --check-prefix=DEPTH --implicit-check-not=Replacing
; RUN: not weft %t/rounding.ll 2>&1 | FileCheck %s --check-prefix=ROUNDING
; RUN: not weft %t/malformed.ll 2>&1 | FileCheck %s --check-prefix=MALFORMED
; RUN: not weft %t/kernel.ll 2>&1 | FileCheck %s --check-prefix=KERNEL

; PIXEL:     OpExecutionMode %main EarlyFragmentTests
; PIXEL-DAG: OpDecorate %position BuiltIn FragCoord
; PIXEL-DAG: OpDecorate %layer Location 5
; PIXEL-DAG: OpDecorate %layer Flat
; PIXEL-DAG: OpDecorate %colour Location 1
; PIXEL-DAG: OpDecorate %{{.*}} NoContraction
; SHARED: OpDecorate %ids BuiltIn GlobalInvocationId
; DEPTH: OpExecutionMode %deep DepthReplacing
; DEPTH: OpExecutionMode %deep StencilRefReplacingEXT
; ROUNDING: error: the decoration FPRoundingMode is not supported on an instruction
; MALFORMED: error: each of the !spirv.Decorations of 'out' must be a decoration and its literals
; KERNEL: error: Location is only for shaders, and this module is for OpenCL

;--- pixel.ll
target triple = "spirv-unknown-vulkan1.3-pixel"
@position = external hidden addrspace(7) constant <4 x float>, !spirv.Decorations !{!{i32 11, i32 15}}
@layer = external hidden addrspace(7) constant i32, !spirv.Decorations !{!{i32 30, i32 5}}
@colour = external hidden addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 1}}
define void @main() "hlsl.shader"="pixel" {
  %x = load float, ptr addrspace(7) @position
  %n = load i32, ptr addrspace(7) @layer
  %y = uitofp i32 %n to float
  %z = fmul float %x, %y, !spirv.Decorations !{!{i32 42}}
  store float %z, ptr addrspace(8) @colour
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @main, i32 9}

;--- shared.ll
target triple = "spirv-unknown-vulkan1.3-compute"
@ids = external hidden addrspace(7) constant <3 x i32>, !spirv.Decorations !{!{i32 11, i32 28}}
@name = private constant [4 x i8] c"Out\00"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %y = call i32 @llvm.spv.thread.id.i32(i32 1)
  %x = load i32, ptr addrspace(7) @ids
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 %x)
  store i32 %y, ptr addrspace(11) %p
  ret void
}

;--- rounding.ll
target triple = "spirv-unknown-vulkan1.3"
define half @f(float %x) {
  %y = fptrunc float %x to half, !spirv.Decorations !{!{i32 39, i32 1}}
  ret half %y
}

;--- conversions.ll
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %down = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 3}}
  store i32 %down, ptr addrspace(1) %out
  %held = fptoui float %x to i32, !spirv.Decorations !{!{i32 28}}
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %held, ptr addrspace(1) %second
  %odd = add i32 %down, 33554434
  %cut = sitofp i32 %odd to float, !spirv.Decorations !{!{i32 39, i32 1}}
  %half = fmul float %cut, 0.5
  %back = fptosi float %half to i32
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %back, ptr addrspace(1) %third
  ret void
}

;--- malformed.ll
target triple = "spirv-unknown-vulkan1.3-pixel"
@out = external hidden addrspace(8) global float, !spirv.Decorations !{i32 30, i32 1}
define void @main() "hlsl.shader"="pixel" {
  store float 1.0, ptr addrspace(8) @out
  ret void
}

;--- kernel.ll
target triple = "spirv64-unknown-unknown"
@out = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 30, i32 1}}
define spir_kernel void @k() {
  store i32 1, ptr addrspace(1) @out
  ret void
}

;--- depth.ll
target triple = "spirv-unknown-vulkan1.3-library"
@depth = external addrspace(8) global float, !spirv.Decorations !{!{i32 11, i32 22}}
@stencil = external addrspace(8) global i32, !spirv.Decorations !{!{i32 11, i32 5014}}
define internal void @write() {
  store float 0.5, ptr addrspace(8) @depth
  store i32 3, ptr addrspace(8) @stencil
  ret void
}
define void @deep() "hlsl.shader"="pixel" {
  call void @write()
  ret void
}
define void @shallow() "hlsl.shader"="pixel" { ret void }
