; RUN: split-file %s %t
; RUN: not weft opt -p import-resources %t/binding.ll 2>&1 | FileCheck %s --check-prefix=BINDING
; RUN: not weft opt -p import-resources %t/type.ll 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not weft opt -p import-resources %t/use.ll 2>&1 | FileCheck %s --check-prefix=USE

; BINDING: error: a resource's binding must be constant
; TYPE: error: this type of resource is not supported
; USE: error: this use of a resource is not supported
; USE-NEXT: ptrtoint

;--- binding.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
define void @f(i32 %binding) {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 %binding, i32 1, i32 0, ptr null)
  ret void
}

;--- type.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Pointers = type target("spirv.VulkanBuffer", [0 x ptr], 12, 1)
define void @f() {
  %h = call %Pointers @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

;--- use.ll
target triple = "spirv-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
define i64 @f() {
  %h = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %h, i32 0)
  %n = ptrtoint ptr addrspace(11) %p to i64
  ret i64 %n
}
