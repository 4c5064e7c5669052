; RUN: weft opt -p import-resources --verify-each %s | FileCheck %s

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv-unknown-vulkan1.3-compute"

%Item = type <{ i32, float }>
%Items = type target("spirv.VulkanBuffer", [0 x %Item], 12, 1)
%Padded = type <{ float, target("spirv.Padding", 12) }>
%Layout = type <{ i32, target("spirv.Padding", 12), <{ [2 x <{ float, target("spirv.Padding", 12) }>], float }> }>
%Constants = type target("spirv.VulkanBuffer", %Layout, 2, 0)

@items.name = private constant [6 x i8] c"Items\00"
@constants.name = private constant [10 x i8] c"Constants\00"
@Constants.cb = global %Constants poison
@count = external addrspace(12) global i32
@weights = external addrspace(12) global <{ [2 x <{ float, target("spirv.Padding", 12) }>], float }>

; CHECK-NOT: addrspace(12)
; CHECK-LABEL: define void @main(
; CHECK-NOT:  llvm.spv
; CHECK:      [[ITEMS:%.*]] = call {{.*}} @hlsl.handle.{{.*}}(ptr @Items, i32 0)
; CHECK:      [[AT:%.*]] = getelementptr { i32, [3 x float] }, ptr %{{.*}}, i32 0, i32 1, i32 %i
; CHECK-NEXT: [[WEIGHT:%.*]] = load float, ptr [[AT]]
; CHECK:      [[BUFFER:%.*]] = call ptr (...) @hlsl.buffer.p0({{.*}} [[ITEMS]])
; CHECK-NEXT: [[AT:%.*]] = getelementptr [0 x { i32, float }], ptr [[BUFFER]], i32 0, i32 %i, i32 1
; CHECK-NEXT: store float [[WEIGHT]], ptr [[AT]]
; CHECK-DAG:  !{!"vk::binding", i64 5, i64 1}
; CHECK-DAG:  !{!"register", !"", i64 -1, i64 2}
define void @main(i32 %i) {
  %items = call %Items @llvm.spv.resource.handlefrombinding(i32 1, i32 5, i32 1, i32 0, ptr @items.name)
  %constants = call %Constants @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 2, i32 1, i32 0, ptr @constants.name)
  store %Constants %constants, ptr @Constants.cb
  %wide = zext i32 %i to i64
  %from = getelementptr %Padded, ptr addrspace(12) @weights, i64 %wide, i32 0
  %weight = load float, ptr addrspace(12) %from
  %item = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Items %items, i32 %i)
  %to = getelementptr i8, ptr addrspace(11) %item, i64 4
  store float %weight, ptr addrspace(11) %to
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Constants.cb, ptr addrspace(12) @count, ptr addrspace(12) @weights}
