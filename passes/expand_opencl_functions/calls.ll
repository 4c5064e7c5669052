; RUN: weft opt -p expand-opencl-functions %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

; A built-in function is spelt out, and any other stays a call.
; CHECK:      [[IDS:%.*]] = call <3 x i64> (...) @spirv.BuiltIn.GlobalInvocationId
; CHECK-NEXT: [[ID:%.*]] = extractelement <3 x i64> [[IDS]], i{{32|64}} 1
; CHECK:      call spir_func void @_Z4minem(i64 [[ID]])
define spir_kernel void @kernel() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 1)
  call spir_func void @_Z4minem(i64 %id)
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z4minem(i64)
