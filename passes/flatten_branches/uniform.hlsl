// All lanes take the same side of a branch on a uniform, so it saves more than one on an input.
//
// RUN: weft -T ps_6_0 -D TEST=Threshold %s -Fo %t.spv && spirv-dis %t.spv | grep OpBranchConditional
// RUN: weft -T ps_6_0 -D TEST=color.a %s -Fo %t.spv && spirv-dis %t.spv | not grep OpBranchConditional

cbuffer Settings { float Threshold; };

float4 main(float4 color : COLOR) : SV_Target {
  if (TEST > 0.5) color = color * color + 1;
  return color;
}
