target triple = "spirv-unknown-vulkan1.3-compute"

%Buffer = type { target("spirv.VulkanBuffer", [0 x i32], 12, 1) }
@name = private constant [4 x i8] c"Out\00"

define internal void @bind(ptr %buffer) {
  %handle = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @name)
  store target("spirv.VulkanBuffer", [0 x i32], 12, 1) %handle, ptr %buffer
  ret void
}

define void @main() #0 {
  %first = alloca %Buffer
  %copy = alloca %Buffer
  call void @bind(ptr %first)
  call void @llvm.memcpy(ptr %copy, ptr %first, i64 8, i1 false)
  %handle = load target("spirv.VulkanBuffer", [0 x i32], 12, 1), ptr %copy
  %t = call i32 @llvm.spv.flattened.thread.id.in.group()
  %small = trunc i32 %t to i3
  %next = add i3 %small, 6
  %wide = zext i3 %next to i32
  %expected = call i32 @llvm.expect(i32 %wide, i32 0)
  %least = call i32 @llvm.umax(i32 %expected, i32 1)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %handle, i32 %t)
  store i32 %least, ptr addrspace(11) %place
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
