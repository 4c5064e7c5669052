; A long vector goes through a loop, a variable, an intrinsic and a shuffle.
; RUN: weft sim %s --set A=1,-2,3,-4,5,-6,0,0,0 --expect A=4,8,12,16,20,24,24,4,8
; RUN: weft sim -O0 %s --set A=1,-2,3,-4,5,-6,0,0,0 --expect A=4,8,12,16,20,24,24,4,8

target triple = "spirv-unknown-vulkan1.3-compute"
%Record = type <{ [6 x float], [2 x float], float }>
%Records = type target("spirv.VulkanBuffer", [0 x %Record], 12, 1)
@a = private constant [2 x i8] c"A\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %variable = alloca <6 x float>
  %h = call %Records @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Records %h, i32 0)
  %start = load <6 x float>, ptr addrspace(11) %p, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = phi <6 x float> [ %start, %entry ], [ %twice, %loop ]
  %size = call <6 x float> @llvm.fabs.v6f32(<6 x float> %m)
  %twice = fmul <6 x float> %size, splat (float 2.0)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  store <6 x float> %twice, ptr addrspace(11) %p, align 4
  %ends = shufflevector <6 x float> %twice, <6 x float> poison, <2 x i32> <i32 5, i32 0>
  %q = getelementptr i8, ptr addrspace(11) %p, i64 24
  store <2 x float> %ends, ptr addrspace(11) %q, align 4
  store <6 x float> %twice, ptr %variable
  %place = getelementptr float, ptr %variable, i32 %i
  %x = load float, ptr %place
  %r = getelementptr i8, ptr addrspace(11) %p, i64 32
  store float %x, ptr addrspace(11) %r
  ret void
}
