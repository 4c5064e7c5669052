// What Clang gets wrong or leaves out is mended, or else not passed over.
// RUN: compile() { clang -cc1 -triple spirv-unknown-vulkan1.3-compute -x hlsl -hlsl-entry main \
// RUN:   -include %S/prelude.hlsli -emit-llvm -o %t.ll %s "$@"; }; \
// RUN: compile && weft sim %t.ll --set C=1..9,0.5 --set Items=0*4 --expect Out=16,8.5 && \
// RUN: weft %t.ll | FileCheck %s && \
// RUN: compile -DSHAPELESS && not weft %t.ll 2>&1 | FileCheck %s --check-prefix=SHAPELESS && \
// RUN: compile -DMOVED && weft %t.ll 2>&1 | FileCheck %s --check-prefix=MOVED && \
// RUN: compile -DPADDED && not weft %t.ll 2>&1 | FileCheck %s --check-prefix=PADDED && \
// RUN: compile -DTWINS && not weft %t.ll 2>&1 | FileCheck %s --check-prefix=TWINS

// CHECK: OpMemberDecorate %type_C 1 Offset 48
// SHAPELESS: error: cannot place 'After' in the cbuffer 'C': Clang does not give the rows of its matrix of 6 scalars
// MOVED: warning: Clang aligns a vector of the cbuffer 'C' to offset 16
// TWINS: error: Clang does not say which buffer this stride from GetDimensions is of
// PADDED: error: Clang reads the wrong fields of 'Sun', since 'Light' has padding in a cbuffer

struct Light {
  float3 direction, colour;
  float power;
};
cbuffer Lights { Light Sun; }

cbuffer C {
#ifdef MOVED
  float Scale;
  float3 Direction;
#endif
#ifdef SHAPELESS
  int2x3 Unused;
  float After;
#endif
  matrix<float, 3, 3> Rotation;
#ifndef SHAPELESS
  float After;
#endif
}

// LLVM takes this for 20 bytes.
struct Item {
  float weight;
  float3 position;
};
struct Five {
  float numbers[5];
};

RWStructuredBuffer<float> Out;
RWStructuredBuffer<Item> Items;
#ifdef TWINS
RWStructuredBuffer<Five> Others;
#endif

[numthreads(1, 1, 1)]
void main() {
  uint count, stride;
  Items.GetDimensions(count, stride);
  Out[0] = stride * count;
  Out[1] = Rotation[1][2] + After;
#ifdef PADDED
  Out[2] = Sun.power;
#endif
}
