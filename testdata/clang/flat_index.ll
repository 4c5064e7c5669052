; An index whose bound takes it over several members must not be written to the first alone.
; RUN: not weft %s 2>&1 | FileCheck %s
; CHECK: error: cannot tell which members or elements this 'store' reaches

target triple = "spirv-unknown-vulkan1.3-compute"

@shared = internal addrspace(3) global { [4 x i32], [4 x i32] } undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %i = and i32 %thread, 7
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %i
  store i32 %i, ptr addrspace(3) %p
  %q = getelementptr i8, ptr addrspace(3) @shared, i32 16
  %old = atomicrmw add ptr addrspace(3) %q, i32 1 monotonic
  ret void
}
