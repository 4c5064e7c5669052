; What LLVM's optimizer makes of accesses to buffers.
; RUN: split-file %s %t
; RUN: weft sim %t/largest.ll --set A=3,9,4,1 --expect A=3,0,4,1
; RUN: weft sim -O0 %t/largest.ll --set A=3,2,4,8 --expect A=3,2,4,0
; RUN: weft sim %t/members.ll --set A=1..6 --set B=10,20 --expect A=101,2,3,104,5,6 --expect B=10,120
; RUN: weft sim -O0 %t/members.ll --set A=1..6 --set B=10,20 --expect A=101,2,3,104,5,6 --expect B=10,120
; RUN: weft sim %t/copies.ll --set A=1..12 --expect A=5,6,7,8,5,6,7,8,1,2,2,12
; RUN: weft -O0 %t/copies.ll | FileCheck %s --implicit-check-not=Int64

; CHECK: OpCapability Shader

;--- largest.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 0)
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %best = phi ptr addrspace(11) [ %first, %entry ], [ %better, %loop ]
  %here = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 %i)
  %x = load i32, ptr addrspace(11) %here
  %y = load i32, ptr addrspace(11) %best
  %wins = icmp ugt i32 %x, %y
  %better = select i1 %wins, ptr addrspace(11) %here, ptr addrspace(11) %best
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  store i32 0, ptr addrspace(11) %better
  ret void
}

;--- members.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Pair = type { i32, i32 }
%Pairs = type target("spirv.VulkanBuffer", [0 x %Pair], 12, 1)
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="3,1,1" {
entry:
  %a = call %Pairs @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %t = call i32 @llvm.spv.flattened.thread.id.in.group()
  %pair = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %a, i32 %t)
  %second = getelementptr i8, ptr addrspace(11) %pair, i64 4
  %odd = trunc i32 %t to i1
  %member = select i1 %odd, ptr addrspace(11) %second, ptr addrspace(11) %pair
  %last = icmp eq i32 %t, 2
  br i1 %last, label %other, label %join
other:
  %b = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @b)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %b, i32 1)
  br label %join
join:
  %p = phi ptr addrspace(11) [ %member, %entry ], [ %word, %other ]
  %x = load i32, ptr addrspace(11) %p
  %y = add i32 %x, 100
  store i32 %y, ptr addrspace(11) %p
  ret void
}

;--- copies.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Quad = type { i32, i32, i32, i32 }
%Quads = type target("spirv.VulkanBuffer", [0 x %Quad], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %h = call %Quads @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %p0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Quads %h, i32 0)
  %p1 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Quads %h, i32 1)
  %p2 = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Quads %h, i32 2)
  %half = load i64, ptr addrspace(11) %p0, align 4
  %whole = load i128, ptr addrspace(11) %p1, align 4
  store i128 %whole, ptr addrspace(11) %p0, align 4
  store i64 %half, ptr addrspace(11) %p2, align 4
  %high = lshr i64 %half, 32
  %field = trunc i64 %high to i32
  %third = getelementptr i8, ptr addrspace(11) %p2, i64 8
  store i32 %field, ptr addrspace(11) %third
  ret void
}
