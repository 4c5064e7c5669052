// A picture is the same from the simulator and from a device: in perspective, with every way of
// addressing, filtering and levels, derivatives, and discarded pixels. Its size leaves quads partly
// outside.
// RUN: fails() { "$@"; test $? = 1; }
// RUN: mkdir %t && cd %t && export LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib
// RUN: weft sim %s -T ps_6_0 -E Pattern --pixels=64x64 --save SV_Target=pattern.png | count 0
// RUN: weft sim %s -T ps_6_0 -E Pattern --pixels=8x48 --save SV_Target=cube.png
// RUN: draw() { weft "$@" %s -T ps_6_0 -fspv-target-env=vulkan1.3 --pixels=63x47; }
// RUN: same() { draw run --layers "$@" --save SV_Target=device.png && \
// RUN:   draw sim "$@" --expect SV_Target=device.png --tolerance=0.02; }
// RUN: for sampler in linear,wrap linear,mirror linear,border linear,clamp linear,mip-nearest,wrap; do \
// RUN:   same -E Floor --set Albedo=pattern.png --set Sampler=$sampler \
// RUN:     --set SV_Position=0,0,0.9,4,0,0,0.9,4,0,0,0.1,1,0,0,0.1,1 \
// RUN:     --set TEXCOORD0=-4,-3,4,-3,-1,1,1,1 || exit 1; done
// RUN: same -E Sky --set Cube=cube.png --set Sampler=linear

// A mismatch names the pixel and the channel.
// RUN: pattern() { weft sim %s -T ps_6_0 -E Pattern --pixels=64x64 "$@"; }
// RUN: pattern --expect SV_Target=pattern.png
// RUN: fails pattern --set Stain=0.5 --expect SV_Target=pattern.png 2>&1 | FileCheck %s
// CHECK: SV_Target differs from the picture in 1 of 4096 pixels, most in the blue of pixel (3,5): it is 0.75, not 0.251
// RUN: pattern --set Stain=0.5 --expect SV_Target=pattern.png --pixel=2,5
// RUN: fails pattern --set Stain=0.5 --expect SV_Target=_,_,0.25 --pixel=3,5 2>&1 | FileCheck %s --check-prefix=ONE
// ONE: is 0.75, not 0.25, in the blue of pixel (3,5)
// RUN: fails pattern --expect SV_Target=cube.png 2>&1 | grep 'has 64x64 pixels, not 8x48'

Texture2D Albedo;
TextureCube Cube;
SamplerState Sampler;
float Stain;

float4 Pattern(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  const float stain = all(position.xy == float2(3.5, 5.5)) ? Stain : 0;
  return float4(0.5 + 0.5 * sin(uv * float2(12.566, 6.283)), 0.25 + stain, 1);
}

float4 Floor(float4 position : SV_Position, float2 uv : TEXCOORD0,
             noperspective float2 screen : TEXCOORD1) : SV_Target {
  if (distance(position.xy, float2(20, 20)) < 7) discard;
  const float4 color = Albedo.Sample(Sampler, uv);
  return float4(color.rg, 20 * fwidth(screen.x * screen.y), position.z * position.w + 0.5);
}

float4 Sky(float2 uv : TEXCOORD0) : SV_Target {
  const float2 angle = uv * float2(6.283, 1) + float2(0, -0.5);
  return Cube.SampleLevel(Sampler, float3(cos(angle.x), angle.y, sin(angle.x)), 0.5);
}
