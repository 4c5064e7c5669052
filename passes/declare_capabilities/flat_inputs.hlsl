// The lane's index is Flat for the pixel shader alone, and the vertex's for nobody.
// RUN: weft -T lib_6_6 -fspv-target-env=vulkan1.3 %s | FileCheck %s --implicit-check-not=Flat

// CHECK: OpEntryPoint Vertex %{{.*}} "Vertex" {{.*}}[[OWN:%[A-Za-z]+_0]]
// CHECK: OpDecorate %SubgroupLocalInvocationId Flat
// CHECK: OpDecorate [[OWN]] BuiltIn SubgroupLocalInvocationId
// CHECK: OpLoad %uint [[OWN]]

[[vk::ext_builtin_input(/* VertexIndex */ 42)]] static const uint kVertex;

[shader("vertex")]
float4 Vertex() : SV_Position { return kVertex + WaveGetLaneIndex(); }

[shader("pixel")]
float4 Pixel() : SV_Target { return WaveGetLaneIndex(); }
