; The least i below 8 for which i * i is at least n, or -1.
target triple = "spirv-unknown-vulkan1.3-compute"

@limit = internal constant i32 8

declare void @probe() convergent

define i32 @search(i32 %n) convergent {
entry:
  %function = call token @llvm.experimental.convergence.entry()
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %loop = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %function) ]
  %square = mul i32 %i, %i
  %enough = icmp uge i32 %square, %n
  br i1 %enough, label %found, label %latch
found:
  call void @probe() [ "convergencectrl"(token %loop) ]
  br label %exit
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 8
  br i1 %again, label %header, label %exit
exit:
  %result = phi i32 [ %i, %found ], [ -1, %latch ]
  ret i32 %result
}
