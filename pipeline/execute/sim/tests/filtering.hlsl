// Filters, levels and a rectangle's inputs, against values worked out by hand.
// RUN: for runner in sim run; do go() { weft $runner %s --tolerance=0.01 "$@"; }; \
// RUN:   image='Image=2x2/2:0,0,0,0,4,0,0,0,8,0,0,0,20,0,0,0'; \
// RUN:   go --set $image --set Sampler=linear --expect Out=2,8,5,0,8,2,1 && \
// RUN:   go --set $image --set Sampler=linear,wrap --expect Out=_,_,_,2 && \
// RUN:   go --set $image,100,0,0,0 --set Sampler=nearest,mip-linear --expect Out=4,100,52,0,100 && \
// RUN:   go --function=Inputs --pixels=2x2 --set A=0,4,8,12 --set B=7 \
// RUN:     --expect SV_Target=3,7,2,1,5,7,2,1,7,7,2,1,9,7,2,1 --expect SV_Target1=4,6,8,10 && \
// RUN:   go --function=Level --pixels=4x4 --pixel=1,2 --set 'Image=16x16/5:0' --expect SV_Target=2,2 \
// RUN:   || exit 1; done

// A level takes the whole quad.
// RUN: not weft sim %s --function=Apart --pixels=2x2 --set 'Image=2x2/2:0' 2>&1 | FileCheck %s
// CHECK: pixel (1,0) leaves SV_Target.x with an undefined value from {{.*}} = OpImageSampleImplicitLod

// RUN: not weft sim %s --set Sampler=cubic 2>&1 | grep "cannot be 'cubic'; it takes nearest, linear"
// RUN: not weft sim %s --set Image=2x2/3:0 2>&1 | grep '1 to 2 levels'
// RUN: not weft sim %s --function=Inputs --pixels=2x2 --set A=1,2 2>&1 | grep 'or 4 for the four corners'
// RUN: not weft sim %s --function=Inputs --pixels=2x2 --set B=1..4 2>&1 | grep 'not interpolated'
// RUN: not weft sim %s --function=Inputs --pixels=2x2 --pixel=2,0 2>&1 | grep 'is outside 2x2'
// RUN: not weft sim %s -T cs_6_0 --pixels=2x2 2>&1 | grep 'only a pixel shader'

Texture2D<float> Image;
SamplerState Sampler;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Image.SampleLevel(Sampler, float2(0.5, 0.25), 0);
  Out[1] = Image.SampleGrad(Sampler, float2(0.5, 0.25), float2(1, 0), 0);
  Out[2] = Image.SampleLevel(Sampler, float2(0.5, 0.25), 0.5);
  Out[3] = Image.SampleLevel(Sampler, float2(0, 0.25), 0);
  Out[4] = Image.Load(int3(0, 0, 1));
  uint width, height, levels;
  Image.GetDimensions(1, width, height, levels);
  Out[5] = levels;
  Out[6] = width;
}

float4 Inputs(float a : A, uint b : B, bool front : SV_IsFrontFace, out float right : SV_Target1)
    : SV_Target {
  right = EvaluateAttributeSnapped(a, int2(4, 2));
  return float4(a, b, ddx(a), front);
}

float2 Level(float2 uv : UV) : SV_Target {
  return float2(Image.CalculateLevelOfDetail(Sampler, uv),
                Image.CalculateLevelOfDetailUnclamped(Sampler, uv));
}

float4 Apart(float2 uv : UV) : SV_Target {
  if (uv.x < 0.5) return 0;
  return Image.Sample(Sampler, uv);
}
