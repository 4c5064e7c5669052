; RUN: weft opt -p flatten-resource-arrays -fspv-flatten-resource-arrays %s | FileCheck %s
; RUN: weft opt -p flatten-resource-arrays %s | not grep -F 'Pair[1]'

; CHECK: @"Pair[0]" = external global
; CHECK: @"Pair[1]" = external global
; CHECK: !{!"part_of", !"Pair", i64 0, i64 2}
; CHECK: !{!"part_of", !"Pair", i64 1, i64 2}

target triple = "spirv-unknown-vulkan1.0-compute"
%handle.Buffer = type { i32, i32 }
@Pair = external global [2 x %handle.Buffer], !weft.decl !0

!0 = !{!"Pair", !{!"array", !{}, i64 2, !1, null}, !{}, !"pair.hlsl", i64 1, i64 1}
!1 = !{!"object", !{}, i64 0, !{!"float", !{}, i64 32, null, null}, !"RWBuffer"}
