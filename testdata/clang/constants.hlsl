// RUN: %S/through_clang %s %t --set scale=2 --set weights=1,2,3 --set lights=0,10,0,0,20,0 \
// RUN:   --set placed=100 --set loose=1000 --set push=0,0,5 --set constant3=6 --expect Out=1126,1141
// RUN: weft %t.ll -Fo %t.spv && spirv-dis %t.spv | FileCheck %s
// CHECK: OpMemberDecorate %type_Placed 1 Offset 36

struct Light {
  float2 direction;
  float power;
};

cbuffer Constants : register(b1) {
  float scale;
  float3 unused;
  float weights[3];
  Light lights[2];
}
cbuffer Placed {
  float first : packoffset(c0);
  float placed : packoffset(c2.y);
}
float loose;
[[vk::push_constant]] Light push;
[[vk::constant_id(3)]] const int bias = 4;
static const int kTable[2] = {3, 6};
RWStructuredBuffer<float> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float copy[3] = weights;
  Out[i] = scale * copy[i] + lights[i].direction.y + placed + loose + push.power + bias + kTable[i];
}
