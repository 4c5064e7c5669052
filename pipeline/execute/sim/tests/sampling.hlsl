// The simulator picks the same texels as a device: on a cube's faces, in layers, and with offsets.
// RUN: for runner in sim run; do weft $runner %s -T cs_6_0 \
// RUN:   --set Cube=2x2x6:0..95 --set Layers=2x2x2:0..31 --set Plane=4x4:0..63 \
// RUN:   --expect Out=0,20,44,52,68,80,20,20,40,24,20 || exit 1; done
// RUN: weft sim %s -T cs_6_0 -DSPARSE --set Plane=4x4:0..63 --expect 'Out=_*11,36,1'
// RUN: not weft run %s -T cs_6_0 -DSPARSE 2>&1 | FileCheck %s
// CHECK: whether texels are resident

TextureCube Cube;
Texture2DArray Layers;
Texture2D Plane;
SamplerState Nearest;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  for (uint face = 0; face < 6; ++face) {
    float3 direction = 0.5;
    direction[face / 2] = face & 1 ? -1 : 1;
    Out[face] = Cube.SampleLevel(Nearest, direction, 0).x;
  }
  Out[6] = Layers.SampleLevel(Nearest, float3(0.2, 0.2, 1), 0, int2(1, 0)).x;
  float4 gathered = Plane.GatherRed(Nearest, 0.5, int2(0, 0), int2(1, 1), int2(1, 0), int2(0, 0));
  for (uint i = 0; i < 4; ++i) Out[7 + i] = gathered[i];
#ifdef SPARSE
  uint status;
  Out[11] = Plane.Load(int3(1, 2, 0), 0, status).x;
  Out[12] = CheckAccessFullyMapped(status);
#endif
}
