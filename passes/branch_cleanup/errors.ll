; RUN: not weft opt -p branch-cleanup %s 2>&1 | FileCheck %s
; CHECK: error: SPIR-V has nothing like `indirectbr`

target triple = "spirv-unknown-vulkan1.3-compute"

define void @jump(ptr %to) {
  indirectbr ptr %to, [label %end]
end:
  ret void
}
