; A pointer that steps through a buffer, and accesses to parts of words that other threads write too.
; RUN: split-file %s %t
; RUN: weft sim %t/walk.ll --set A=1,10,2,20,3,30,4,40 --expect A=24,10,2,22,3,33,4,40
; RUN: weft sim -O0 %t/walk.ll --set A=1,10,2,20,3,30,4,40 --expect A=24,10,2,22,3,33,4,40
; RUN: weft sim %t/bytes.ll --set A=0,0,0x04030201 --expect A=0x02010000,0x0403
; RUN: weft %t/bytes.ll | FileCheck %s
; RUN: weft sim %t/atomics.ll --set A=0,10,0xff --expect A=1,0,0xffffff0f

; CHECK: OpLoad {{.*}} Volatile

;--- walk.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Pair = type { i32, i32 }
%Pairs = type target("spirv.VulkanBuffer", [0 x %Pair], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %h = call %Pairs @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %h, i32 0)
  %begin = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %h, i32 1)
  %end = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %h, i32 3)
  br label %loop
loop:
  %p = phi ptr addrspace(11) [ %begin, %entry ], [ %next, %loop ]
  %second = getelementptr i8, ptr addrspace(11) %p, i64 4
  %x = load i32, ptr addrspace(11) %p
  %y = load i32, ptr addrspace(11) %second
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(11) %second
  %next = getelementptr i8, ptr addrspace(11) %p, i64 8
  %done = icmp eq ptr addrspace(11) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %to = ptrtoint ptr addrspace(11) %next to i32
  %from = ptrtoint ptr addrspace(11) %first to i32
  %bytes = sub i32 %to, %from
  store i32 %bytes, ptr addrspace(11) %first
  ret void
}

;--- bytes.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %t = call i32 @llvm.spv.flattened.thread.id.in.group()
  %start = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 0)
  %mine = getelementptr i8, ptr addrspace(11) %start, i32 %t
  %from = getelementptr i8, ptr addrspace(11) %mine, i32 8
  %to = getelementptr i8, ptr addrspace(11) %mine, i32 2
  %byte = load volatile i8, ptr addrspace(11) %from
  store i8 %byte, ptr addrspace(11) %to
  ret void
}

;--- atomics.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="7,1,1" {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %ring = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 0)
  %stock = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 1)
  %bits = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 2)
  %1 = atomicrmw uinc_wrap ptr addrspace(11) %ring, i32 2 monotonic
  %2 = atomicrmw usub_sat ptr addrspace(11) %stock, i32 3 monotonic
  %3 = atomicrmw nand ptr addrspace(11) %bits, i32 240 monotonic
  ret void
}
