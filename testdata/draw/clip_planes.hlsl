// A plane from a constant buffer and two constant ones cut the target.
// RUN: weft -fspv-entrypoint-name=main -T vs_6_0 -E Vertex %s -Fo %t.vs
// RUN: weft -fspv-entrypoint-name=main -T ps_6_0 -E Pixel %s -Fo %t.ps
// RUN: LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/draw 3 %t.vs %t.ps | FileCheck %s

// CHECK: row 0: (-1 -1 -1 -1) (1 1 1 1) (1 1 1 1) (-1 -1 -1 -1)
// CHECK: row 1: (1 1 1 1) (1 1 1 1) (1 1 1 1) (-1 -1 -1 -1)

#include "common.hlsli"

cbuffer Planes : register(b0) { float4 Low, High; }

// High is (4,5,6,7), which keeps all of it.
[clipplanes(High, float4(-1, 0, 0, 0.5), float4(1, 1, 0, 1.25))]
float4 Vertex(uint id : SV_VertexID) : SV_Position { return Corner(id); }

float4 Pixel() : SV_Target { return 1; }
