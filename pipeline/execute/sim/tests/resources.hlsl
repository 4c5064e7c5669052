// Every kind of resource takes values by name, and gives the same results simulated and on a device.
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.1 %s -Fo %t.spv
// RUN: for runner in sim "run --layers"; do LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib weft $runner %t.spv \
// RUN:   --set Items=1..7,10*7 --set Scale=0.5 --set Turn=0,1,-1,0 --set Offset=100 --set Bias=-3 \
// RUN:   --set Raw=0x10,1.5 --set 'Many[1]=8' --set Texture=2x2:1..16 --set Typed=5,6 \
// RUN:   --expect Out=14,32,5,-1,1,116,-1.5,8,10,9,13,5,1,6,2 --expect Image=0*9,2.5 \
// RUN:   --expect Appended=7,8 --expect counter.var.Appended=2 || exit 1; done

// RUN: weft sim %t.spv --set 0.0=1..14 --set Raw=0,0 | FileCheck %s
// CHECK: Out = 14,32,0,0,0,0,4,0,0,0,0,0,0,0,2{{$}}
// RUN: not weft sim %t.spv --set Scale=1,2 2>&1 | FileCheck %s --check-prefix=MANY
// MANY: Scale holds 1 values, not 2
// RUN: not weft sim %t.spv --set Offset=4294967296 2>&1 | FileCheck %s --check-prefix=FIT
// FIT: '4294967296' does not fit value 0 of Offset
// RUN: not weft sim %t.spv --set Itmes=1 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: nothing named 'Itmes'; it has {{.*}}Items,
// RUN: VK_DRIVER_FILES=%t.none not weft run %t.spv 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: there is no Vulkan device; `weft sim`

struct Item {
  float2x3 matrix23;
  int number;
};
struct Pushed {
  uint Offset;
};

StructuredBuffer<Item> Items;
RWStructuredBuffer<float> Out;
cbuffer Constants {
  float Scale;
  row_major float2x2 Turn;
}
[[vk::push_constant]] Pushed Push;
[[vk::constant_id(0)]] const int Bias = 4;
ByteAddressBuffer Raw;
StructuredBuffer<uint> Many[2];
Texture2D Texture;
SamplerState Nearest;
Buffer<uint> Typed;
RWTexture2D<float> Image;
AppendStructuredBuffer<uint> Appended;

[numthreads(1, 1, 1)]
void main() {
  float2 product = mul(Items[0].matrix23, float3(1, 2, 3));
  float2 turned = mul(float2(1, 1), Turn);
  float4 gathered = Texture.GatherRed(Nearest, 0.5);
  uint count, stride;
  Items.GetDimensions(count, stride);
  float results[] = {product,
                     Items[1].number * Scale,
                     turned,
                     Raw.Load(0) + Push.Offset,
                     asfloat(Raw.Load(4)) + Bias,
                     Many[1][0],
                     Texture.SampleLevel(Nearest, float2(0.1, 0.9), 0).y,
                     gathered,
                     Typed[1],
                     count};
  for (uint i = 0; i < 15; ++i) Out[i] = results[i];
  Image[uint2(1, 2)] = 2.5;
  Appended.Append(7);
  Appended.Append(8);
}
