; RUN: weft opt -p legalize-memory --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

%S = type { float, [3 x i32] }

; CHECK-LABEL: @whole(
; CHECK-NOT: lifetime
; CHECK: store %S zeroinitializer, ptr [[A:%[a-z0-9]+]]
; CHECK-NEXT: [[V:%.*]] = load %S, ptr [[A]]
; CHECK-NEXT: store %S [[V]], ptr [[B:%[a-z0-9]+]]
; CHECK-NEXT: getelementptr %S, ptr [[B]], i32 0, i32 1, i32 1
define i32 @whole() {
  %a = alloca %S
  %b = alloca %S
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memset.p0.i32(ptr %a, i8 0, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 16, i1 false)
  %p = getelementptr i8, ptr %b, i32 8
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @part(
; CHECK: call void @llvm.memset
define void @part() {
  %a = alloca %S
  call void @llvm.memset.p0.i32(ptr %a, i8 0, i32 12, i1 false)
  ret void
}
