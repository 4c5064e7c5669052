; Another front end's entry point needs no wrapper, and a second run changes nothing.
; RUN: weft opt -p entry-points,entry-points %s | FileCheck %s
; RUN: sed 's/8,4,1/8,0,1/' %s > %t.ll && not weft opt -p entry-points %t.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BAD

; CHECK: define void @blur() {{.*}}!weft.decl
; CHECK-NOT: define
; CHECK-DAG: !{!"entry_point", i64 5, !"blur"}
; CHECK-DAG: !{!"execution_mode", i64 17, i64 8, i64 4, i64 1}
; BAD: error: compute shader 'blur' needs positive integers in [numthreads]

target triple = "spirv-unknown-vulkan1.3-compute"

define void @blur() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  ret void
}
