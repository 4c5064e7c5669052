// The optimizer asks no more of the device or the application than the source does.
//
// RUN: weft -T cs_6_0 -E Unread %s | FileCheck %s --check-prefix=UNREAD --implicit-check-not=%%Source
// RUN: weft sim -T cs_6_0 -E Read %s --set Source=4,9 --expect Out=9,4
// RUN: weft -T cs_6_0 -E Guarded %s | FileCheck %s --check-prefix=GUARDED
// RUN: weft -T cs_6_0 -E Table %s | FileCheck %s --check-prefix=TABLE --implicit-check-not=NonUniform
// RUN: weft -T cs_6_0 -E Diverging %s | FileCheck %s --check-prefix=DIVERGING
// RUN: weft -T cs_6_0 -E Pushed %s | FileCheck %s --check-prefix=PUSHED

struct Extra { uint amount; };
struct Weights { uint of[4]; };

StructuredBuffer<uint> Source;
RWStructuredBuffer<uint> Out;
ConstantBuffer<Extra> Extras[4];
Texture1D<uint> Layers[3];
[[vk::push_constant]] Weights Push;
uint Choice;
groupshared uint Tile[2];
groupshared uint Copy[2];

// UNREAD: OpEntryPoint
[numthreads(2, 1, 1)]
void Unread(uint lane : SV_GroupIndex) {
  Tile[lane] = Source[lane];
  GroupMemoryBarrierWithGroupSync();
  Copy[lane] = Tile[1 - lane];
  uint sums[4] = {0, 0, 0, 0};
  sums[Choice] += Source[2];
  Out[lane] = lane;
}

[numthreads(2, 1, 1)]
void Read(uint lane : SV_GroupIndex) {
  Tile[lane] = Source[lane];
  GroupMemoryBarrierWithGroupSync();
  Out[lane] = Tile[1 - lane];
}

// GUARDED-NOT: OpAccessChain {{.*}} %Extras
// GUARDED: OpBranchConditional
// GUARDED: OpAccessChain {{.*}} %Extras
[numthreads(1, 1, 1)]
void Guarded() { Out[0] = Choice != 0 ? Extras[3].amount : 0; }

uint FirstOf(Texture1D<uint> layers[3]) { return layers[Choice][0]; }

// TABLE: OpAccessChain {{.*}} %Layers
[numthreads(1, 1, 1)]
void Table() { Out[0] = FirstOf(Layers); }

// DIVERGING: OpCapability SampledImageArrayNonUniformIndexing
[numthreads(2, 1, 1)]
void Diverging(uint lane : SV_GroupIndex) {
  Texture1D<uint> layers[3] = Layers;
  if (lane == 0) layers[1] = Layers[2];
  Out[lane] = FirstOf(layers);
}

// An index into push constants must be uniform, so the copy stays.
// PUSHED: OpVariable {{%.+}} Function
[numthreads(4, 1, 1)]
void Pushed(uint lane : SV_GroupIndex) {
  Weights weights = Push;
  Out[lane] = weights.of[lane];
}
