// For a target that is not SPIR-V, the interface keeps the terms of the source.
// RUN: dxil() { weft --target=dxil-pc-shadermodel6.6-library --verify-each "$@" %s; }
// RUN: dxil -T ps_6_6 -E Pixel | FileCheck %s --check-prefix=PIXEL
// RUN: dxil -T hs_6_6 -E Hull | FileCheck %s --check-prefix=HULL
// RUN: dxil -T cs_6_6 -E Compute | FileCheck %s --check-prefix=COMPUTE
// RUN: for entry in ps_6_6,Pixel hs_6_6,Hull cs_6_6,Compute; do \
// RUN:   dxil -T ${entry%%,*} -E ${entry#*,} > %t && \
// RUN:   not grep -E 'spirv|spv|vk::|"(decorate|storage|entry_point|execution_mode)"' %t || exit; done
// RUN: (! dxil -T cs_6_6 -E Inline; ! dxil -T cs_6_6 -E Address) 2>&1 | FileCheck %s

[[vk::binding(3)]] RWStructuredBuffer<uint> Out;

// PIXEL:     @in.var.UV = external constant <2 x float>
// PIXEL-DAG: !{!"stage_input"}
// PIXEL-DAG: !{!"semantic", !"UV"}
// PIXEL-DAG: !{!"centroid"}
// PIXEL-DAG: !{!"stage", !"pixel"}
// PIXEL-DAG: !{!"earlydepthstencil"}
[earlydepthstencil]
float4 Pixel([[vk::location(2)]] centroid float2 uv : UV) : SV_Target {
  return length(uv);
}

struct Point {
  float4 position : SV_Position;
};
struct Factors {
  float edges[2] : SV_TessFactor;
};
Factors Constants() { return (Factors)1; }

// Direct3D has this spacing, and Vulkan does not.
// HULL:     call void @llvm.dx.group.memory.barrier.with.group.sync()
// HULL-DAG: !{!"patch_constant"}
// HULL-DAG: !{!"partitioning", !"pow2"}
[domain("isoline")] [partitioning("pow2")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("Constants")]
Point Hull(InputPatch<Point, 2> patch, uint i : SV_OutputControlPointID) {
  return patch[i];
}

groupshared uint total;

// COMPUTE: atomicrmw add ptr @total
// COMPUTE: !{!"groupshared"}
[numthreads(4, 1, 1)]
void Compute(uint i : SV_GroupIndex) {
  InterlockedAdd(total, i, Out[i]);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the DXIL target cannot express 'vk::ext_instruction'
[[vk::ext_instruction(205)]] uint Count(uint bits);
[numthreads(1, 1, 1)]
void Inline() {
  Out[0] = Count(Out[1]);
}

[numthreads(1, 1, 1)]
void Address() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the DXIL target cannot express 'hlsl.address'
  Out[0] = vk::RawBufferLoad<uint>(Out[1]);
}
