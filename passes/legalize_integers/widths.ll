; RUN: weft opt -p legalize-integers --verify-each %s | FileCheck %s --implicit-check-not='{{i(3|4|33) }}'

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: @narrow(
; CHECK: and i32 %{{.*}}, 7
; CHECK: switch i32
; CHECK-NEXT: i32 7, label
; CHECK: shl i32 %{{.*}}, 29
; CHECK-NEXT: ashr i32 %{{.*}}, 29
define i32 @narrow(i32 %x) {
  %t = trunc i32 %x to i3
  switch i3 %t, label %join [ i3 -1, label %seven ]
seven:
  br label %join
join:
  %n = phi i3 [ %t, %0 ], [ 2, %seven ]
  %r = sext i3 %n to i32
  ret i32 %r
}

; CHECK-LABEL: @wide(
; CHECK: mul i64
; CHECK-NEXT: and i64 %{{.*}}, 8589934591
define i32 @wide(i32 %x) {
  %w = zext i32 %x to i33
  %square = mul i33 %w, %w
  %half = lshr i33 %square, 1
  %r = trunc i33 %half to i32
  ret i32 %r
}

; CHECK-LABEL: @mask(
; CHECK: icmp eq i32 %{{.*}}, 15
define i1 @mask(<4 x i1> %v) {
  %bits = bitcast <4 x i1> %v to i4
  %all = icmp eq i4 %bits, -1
  ret i1 %all
}
