; An index that an optimizer has made flat reaches whichever member it falls in. It costs a choice
; only where the IR leaves that open.
; RUN: split-file %s %t
; RUN: weft sim %t/buffer.ll --set A=1,2,3,4,5,6 --set I=4 --expect A=1,2,3,4,9,6
; RUN: weft sim %t/buffer.ll --set A=1,2,3,4,5,6 --set I=2 --expect A=1,2,9,4,5,6
; RUN: weft %t/certain.ll | FileCheck %s --check-prefix=CERTAIN --implicit-check-not=OpSelectionMerge
; RUN: weft sim %t/calls.ll --set I=3 --expect I=77
; RUN: not weft %t/refused.ll 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: sed 's/align 2$/align 2, !tbaa !0/' %t/refused.ll > %t/strict.ll && weft %t/strict.ll
; RUN: sed 's/store i16 1,.*/atomicrmw add ptr addrspace(11) %p, i32 1 monotonic/' %t/refused.ll > %t/atomic.ll
; RUN: not weft %t/atomic.ll 2>&1 | FileCheck %s --check-prefix=ATOMIC
; RUN: not weft %t/export.ll 2>&1 | FileCheck %s --check-prefix=EXPORT
; RUN: not weft %t/texel.ll 2>&1 | FileCheck %s --check-prefix=TEXEL

; CERTAIN-COUNT-4: OpAccessChain
; REFUSED: error: {{.*}}'store'{{.*}} may write a part of a scalar
; ATOMIC: error: this 'atomicrmw' may reach something other than a whole scalar of its own type
; EXPORT: error: cannot tell which members or elements this 'load' reaches
; TEXEL: error: this use of a resource is not supported

;--- buffer.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Items = type target("spirv.VulkanBuffer", [0 x { [2 x i32], i32 }], 12, 1)
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@a = private constant [2 x i8] c"A\00"
@i = private constant [2 x i8] c"I\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %items = call %Items @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @i)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Items %items, i32 0)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %i = load i32, ptr addrspace(11) %word
  %p = getelementptr inbounds i32, ptr addrspace(11) %first, i32 %i
  store i32 9, ptr addrspace(11) %p
  ret void
}

;--- certain.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Halves = type { [64 x i32], [64 x i32] }
@shared = internal addrspace(3) global %Halves undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
entry:
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %typed = getelementptr %Halves, ptr addrspace(3) @shared, i32 0, i32 0, i32 %thread
  store volatile i32 1, ptr addrspace(3) %typed
  %low = and i32 %thread, 63
  %bounded = getelementptr i32, ptr addrspace(3) @shared, i32 %low
  store volatile i32 2, ptr addrspace(3) %bounded
  %second = getelementptr i8, ptr addrspace(3) @shared, i32 256
  %last = getelementptr inbounds nuw i32, ptr addrspace(3) %second, i32 %thread
  store volatile i32 3, ptr addrspace(3) %last
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %counted = getelementptr i32, ptr addrspace(3) @shared, i64 %i
  store volatile i32 4, ptr addrspace(3) %counted
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

;--- calls.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Halves = type { [2 x i32], [2 x i32] }
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@i = private constant [2 x i8] c"I\00"
@a = internal addrspace(3) global %Halves undef
@b = internal addrspace(3) global %Halves undef
define internal void @set(ptr %words, i32 %i) noinline {
  %p = getelementptr i32, ptr %words, i32 %i
  store i32 7, ptr %p
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %local = alloca %Halves
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @i)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %i = load i32, ptr addrspace(11) %word
  %array = getelementptr %Halves, ptr %local, i32 0, i32 0
  call void @set(ptr %array, i32 %i)
  %past = getelementptr %Halves, ptr %local, i32 0, i32 0, i32 3
  %seven = load i32, ptr %past
  %is_odd = trunc i32 %i to i1
  %either = select i1 %is_odd, ptr addrspace(3) @a, ptr addrspace(3) @b
  %p = getelementptr i32, ptr addrspace(3) %either, i32 %i
  store i32 70, ptr addrspace(3) %p
  %seventy = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @a, i32 12)
  %sum = add i32 %seven, %seventy
  store i32 %sum, ptr addrspace(11) %word
  ret void
}

;--- refused.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Items = type target("spirv.VulkanBuffer", [0 x { [2 x i16], float }], 12, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %items = call %Items @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Items %items, i32 0)
  %p = getelementptr i16, ptr addrspace(11) %first, i32 %thread
  store i16 1, ptr addrspace(11) %p, align 2
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"short", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C++ TBAA"}

;--- export.ll
target triple = "spirv-unknown-vulkan1.3-library"
define i32 @second_of(ptr %pairs, i32 %i) {
  %p = getelementptr { i32, i32 }, ptr %pairs, i32 %i, i32 1
  %second = load i32, ptr %p
  ret i32 %second
}

;--- texel.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Texels = type target("spirv.Image", float, 5, 2, 0, 0, 2, 1)
@a = private constant [2 x i8] c"A\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %texels = call %Texels @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Texels %texels, i32 0)
  %past = getelementptr i8, ptr addrspace(11) %first, i32 16
  store float 1.0, ptr addrspace(11) %past
  ret void
}
