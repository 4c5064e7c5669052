; RUN: split-file %s %t
; RUN: weft opt -p legalize-resources --verify-each %t/good.ll | FileCheck %s --implicit-check-not='{{(phi|select i1 .*,) (ptr|%handle)}}'
; RUN: not weft opt -p legalize-resources %t/unset.ll 2>&1 | FileCheck %s --check-prefix=UNSET
; RUN: not weft opt -p legalize-resources %t/walk.ll 2>&1 | FileCheck %s --check-prefix=WALK

; UNSET: error: {{.*}}never assigned a resource
; WALK: error: {{.*}}this pointer is computed at run time

;--- good.ll
target triple = "spirv-unknown-vulkan1.3-compute"

%handle.B = type { i32, i32 }

@a = external global i32
@b = external global i32

declare %handle.B @hlsl.handle.B(...) memory(none) willreturn speculatable
declare ptr @hlsl.buffer.p0(...) memory(none) willreturn speculatable
declare float @spirv.OpImageSampleImplicitLod.f32(...) convergent memory(none) willreturn

; CHECK-LABEL: @two_buffers(
; CHECK: br i1
; CHECK-DAG: @hlsl.handle.B(ptr @a, i32 0)
; CHECK-DAG: @hlsl.handle.B(ptr @b, i32 0)
; CHECK: phi i32
define i32 @two_buffers(i1 %c, i32 %n) {
  %a = call %handle.B (...) @hlsl.handle.B(ptr @a, i32 0)
  %b = call %handle.B (...) @hlsl.handle.B(ptr @b, i32 0)
  %h = select i1 %c, %handle.B %a, %handle.B %b
  %contents = call ptr (...) @hlsl.buffer.p0(%handle.B %h)
  %p = getelementptr [0 x i32], ptr %contents, i32 0, i32 %n
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @two_elements(
; CHECK-NEXT: [[I:%.*]] = select i1 %{{.*}}, i32 3, i32 5
; CHECK-NEXT: [[N:%.*]] = call i32 (...) @hlsl.non_uniform.i32(i32 [[I]])
; CHECK-NEXT: @hlsl.handle.B(ptr @a, i32 [[N]])
define i32 @two_elements(i1 %c) {
  %a = call %handle.B (...) @hlsl.handle.B(ptr @a, i32 3)
  %b = call %handle.B (...) @hlsl.handle.B(ptr @a, i32 5)
  %h = select i1 %c, %handle.B %a, %handle.B %b
  %contents = call ptr (...) @hlsl.buffer.p0(%handle.B %h)
  %r = load i32, ptr %contents
  ret i32 %r
}

; Derivatives need every lane, so both textures are sampled.
; CHECK-LABEL: @in_an_array(
; CHECK-NOT: br
; CHECK-COUNT-2: call float (...) @spirv.OpImageSampleImplicitLod
; CHECK: select i1
define float @in_an_array(i32 %i) convergent {
  %array = alloca [2 x %handle.B]
  %a = call %handle.B (...) @hlsl.handle.B(ptr @a, i32 0)
  %b = call %handle.B (...) @hlsl.handle.B(ptr @b, i32 0)
  store %handle.B %a, ptr %array
  %second = getelementptr [2 x %handle.B], ptr %array, i32 0, i32 1
  store %handle.B %b, ptr %second
  %p = getelementptr [2 x %handle.B], ptr %array, i32 0, i32 %i
  %h = load %handle.B, ptr %p
  %r = call float (...) @spirv.OpImageSampleImplicitLod.f32(%handle.B %h)
  ret float %r
}

; CHECK-LABEL: @swapped_pointers(
; CHECK-DAG: store i32 1, ptr @a
; CHECK-DAG: store i32 1, ptr @b
define void @swapped_pointers(i1 %c) {
  br label %loop
loop:
  %p = phi ptr [ @a, %0 ], [ %q, %loop ]
  %q = phi ptr [ @b, %0 ], [ %p, %loop ]
  store i32 1, ptr %p
  br i1 %c, label %loop, label %done
done:
  ret void
}

;--- unset.ll
%handle.B = type { i32, i32 }
declare void @spirv.OpImageWrite.void(...)
define void @f() {
  call void (...) @spirv.OpImageWrite.void(%handle.B undef)
  ret void
}

;--- walk.ll
@array = external global [4 x i32]
define void @f(i1 %c) {
  br label %loop
loop:
  %p = phi ptr [ @array, %0 ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  br i1 %c, label %loop, label %done
done:
  ret void
}
