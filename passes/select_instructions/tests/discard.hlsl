// OpKill ends a block, wherever the source puts it.
// RUN: weft -T ps_6_0 -fspv-target-env=vulkan1.0 -fspv-extension=KHR %s | FileCheck %s
// RUN: weft -T ps_6_0 -fspv-target-env=vulkan1.0 -fspv-extension=KHR -O0 %s -Fo %t

// CHECK: OpBranchConditional {{%[0-9]+}} [[ARM:%[0-9]+]]
// CHECK-NEXT: [[ARM]] = OpLabel
// CHECK-NEXT: OpKill
// CHECK-NOT: OpLoopMerge
// CHECK: OpKill

float4 main(float4 color : COLOR) : SV_Target {
  if (color.a < 0.5) discard;
  if (color.r > 1) {
    do {
      discard;
      color.g += 1;
    } while (color.g < 4);
  }
  return color;
}
