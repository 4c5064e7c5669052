; The `llvm.spv.*` intrinsics and the types that no other test here gets from Clang.
; RUN: split-file %s %t
; RUN: weft sim %t/sizes.ll --groups=3,1,1 --set Out=9*5 --expect Out=2,4,6,0,8 --wave=8 --no-races
; RUN: weft sim %t/members.ll --set Block=1,2,3 --set Fixed=10,20 --set push=100,200 --set Count=5 \
; RUN:   --expect Block=220,2,5 --expect Count=6
; RUN: weft %t/members.ll | FileCheck %s --check-prefix=MEMBERS
; RUN: weft sim %t/images.ll --set Line=2:1,2,3,4,5,6,7,8 --set Out=2:0,0 --expect Out=6,2
; RUN: weft %t/images.ll | FileCheck %s --check-prefix=IMAGES
; RUN: not weft %t/plane.ll 2>&1 | FileCheck %s --check-prefix=PLANE

; MEMBERS-DAG: OpMemberDecorate %{{.*}} 1 Offset 32
; IMAGES-DAG: OpTypeImage %uint 1D 2 0 0 1 Unknown
; IMAGES-DAG: OpTypeImage %int 1D 2 0 0 2 R8i
; PLANE: error: this use of a resource is not supported

;--- sizes.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@name = private constant [4 x i8] c"Out\00"
define internal void @put(i32 %i, i32 %value) {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 %i)
  store i32 %value, ptr addrspace(11) %p
  ret void
}
define void @main() "hlsl.shader"="compute" !reqd_work_group_size !{i32 2, i32 4, i32 1} {
  %x = call i32 @llvm.spv.workgroup.size.i32(i32 0)
  call void @put(i32 0, i32 %x)
  %y = call i32 @llvm.spv.workgroup.size.i32(i32 1)
  call void @put(i32 1, i32 %y)
  %all = call i32 @llvm.spv.global.size.i32(i32 0)
  call void @put(i32 2, i32 %all)
  %offset = call i32 @llvm.spv.global.offset.i32(i32 0)
  call void @put(i32 3, i32 %offset)
  %lanes = call i32 @llvm.spv.subgroup.max.size()
  call void @put(i32 4, i32 %lanes)
  ret void
}

;--- members.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Block = type target("spirv.VulkanBuffer", { i32, i32, i32 }, 12, 1)
%Fixed = type target("spirv.VulkanBuffer", target("spirv.Layout", { i32, i32 }, 36, 0, 32), 2, 0)
%Counter = type target("spirv.VulkanBuffer", i32, 12, 1)
@block = private constant [6 x i8] c"Block\00"
@fixed = private constant [6 x i8] c"Fixed\00"
@count = private constant [6 x i8] c"Count\00"
@push = external addrspace(13) global target("spirv.PushConstant", { i32, i32 })
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %block = call %Block @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @block)
  %fixed = call %Fixed @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @fixed)
  %count = call %Counter @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @count)
  %second = call ptr addrspace(12) @llvm.spv.resource.getpointer(%Fixed %fixed, i32 1)
  %a = load i32, ptr addrspace(12) %second
  %pushed = call ptr addrspace(13) @llvm.spv.pushconstant.getpointer(ptr addrspace(13) @push)
  %last = getelementptr i8, ptr addrspace(13) %pushed, i32 4
  %b = load i32, ptr addrspace(13) %last
  %sum = add i32 %a, %b
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Block %block, i32 0)
  store i32 %sum, ptr addrspace(11) %first
  %before = call i32 @llvm.spv.resource.updatecounter(%Counter %count, i8 1)
  %third = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Block %block, i32 2)
  store i32 %before, ptr addrspace(11) %third
  ret void
}

;--- images.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Line = type target("spirv.Image", i32, 0, 2, 0, 0, 1, 0)
%Bytes = type target("spirv.Image", i32, 0, 2, 0, 0, 2, 29)
@line = private constant [5 x i8] c"Line\00"
@out = private constant [4 x i8] c"Out\00"
@sampler = global target("spirv.Sampler") poison
@cube = global target("spirv.Image", float, 3, 2, 1, 0, 1, 0) poison
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %sampler = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  store target("spirv.Sampler") %sampler, ptr @sampler
  %cube = call target("spirv.Image", float, 3, 2, 1, 0, 1, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  store target("spirv.Image", float, 3, 2, 1, 0, 1, 0) %cube, ptr @cube
  %line = call %Line @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @line)
  %out = call %Bytes @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out)
  %texel = call <2 x i32> @llvm.spv.resource.load.typedbuffer(%Line %line, i32 1)
  %moved = shufflevector <2 x i32> %texel, <2 x i32> poison, <4 x i32> splat (i32 1)
  call void @llvm.spv.resource.store.typedbuffer(%Bytes %out, i32 0, <4 x i32> %moved)
  %width = call i32 @llvm.spv.resource.getdimensions.x(%Line %line)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Bytes %out, i32 1)
  store i32 %width, ptr addrspace(11) %p
  ret void
}

;--- plane.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Plane = type target("spirv.Image", float, 1, 2, 0, 0, 2, 3)
define float @read() {
  %h = call %Plane @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %x = call float @llvm.spv.resource.load.typedbuffer(%Plane %h, i32 1)
  ret float %x
}
