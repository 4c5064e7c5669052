; Images, samplers and events as an older Clang gives them.
; RUN: for level in -O0 -O3; do \
; RUN:   weft sim $level %s --function=pick --set arg0=1x1:1..4 --set arg1=1x1:5..8 --set arg2=1 --expect arg3=5..8 && \
; RUN:   weft sim $level %s --function=copy --set arg0=3,4 --expect arg0=4,4 || exit 1; done

; One that is also used as a pointer cannot be a handle.
; RUN: sed 's/^;ALSO//' %s > %t.ll
; RUN: not weft %t.ll 2>&1 | FileCheck %s
; CHECK: error: '_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f' cannot take these types

target triple = "spirv64-unknown-unknown"

define internal spir_func <4 x float> @corner(ptr addrspace(1) nonnull %image, ptr addrspace(2) %sampler) noinline {
  %kept = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %kept
  %again = load ptr addrspace(1), ptr %kept
;ALSO store i8 0, ptr addrspace(1) %again
  %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1) align 8 %again, ptr addrspace(2) %sampler, <2 x float> zeroinitializer)
  ret <4 x float> %texel
}

define spir_kernel void @pick(ptr addrspace(1) readonly %a, ptr addrspace(1) %b, i32 %which, ptr addrspace(1) %out) {
entry:
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %is_first = icmp eq i32 %which, 0
  br i1 %is_first, label %first, label %second
first:
  %one = call spir_func <4 x float> @corner(ptr addrspace(1) nonnull %a, ptr addrspace(2) %sampler)
  store <4 x float> %one, ptr addrspace(1) %out
  ret void
second:
  %other = call spir_func <4 x float> @corner(ptr addrspace(1) %b, ptr addrspace(2) %sampler)
  store <4 x float> %other, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @copy(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
  %event = alloca ptr
  %second = getelementptr i32, ptr addrspace(1) %data, i64 1
  %made = call ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3) %tile, ptr addrspace(1) %second, i64 1, ptr null)
  store ptr %made, ptr %event
  ; The call and the declaration disagree.
  call void @_Z17wait_group_eventsiP9ocl_event(i64 1, ptr %event)
  %x = load i32, ptr addrspace(3) %tile
  store i32 %x, ptr addrspace(1) %data
  ret void
}

declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1), ptr addrspace(2), <2 x float>)
declare ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
