target triple = "spirv-unknown-vulkan1.3-compute"

define i32 @pick(i1 %c, i32 %a) noinline {
entry:
  %dead = add i32 %a, 1
  br i1 %c, label %then, label %join
then:
  %quotient = udiv i32 100, %a
  br label %join
join:
  %result = phi i32 [ %quotient, %then ], [ 0, %entry ]
  ret i32 %result
}
