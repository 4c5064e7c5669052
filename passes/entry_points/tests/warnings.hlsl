// Mistakes that still have a sensible module.
// RUN: weft -T lib_6_6 -fspv-target-env=vulkan1.3 %s -Fc %t 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not grep Invariant %t
// RUN: not weft -T lib_6_6 -fspv-target-env=vulkan1.3 -w -DTWICE %s 2>&1 | FileCheck %s --check-prefix=TWICE

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'linear' conflicts with 'nointerpolation', and is ignored
[shader("pixel")] void Both(nointerpolation linear float a : A) {}
// CHECK: :[[@LINE+1]]:{{.*}} warning: semantic 'A2' is also taken by 'a'
[shader("pixel")] void Overlap(float3x3 a : A0, float b : A2, float c : A3) {}
// CHECK: :[[@LINE+1]]:{{.*}} warning: there are only the render targets SV_Target0 to SV_Target7
[shader("pixel")] float Ninth() : SV_Target8 { return 0; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'POSITION' is a semantic like any other
[shader("vertex")] float4 Old() : POSITION { return 0; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: a group of 1056 threads is more than the 1024
[shader("compute")] [numthreads(32, 33, 1)] void Many() {}
// CHECK: :[[@LINE+1]]:{{.*}} warning: a group may have at most 64 threads in Z
[shader("compute")] [numthreads(1, 1, 65)] void Deep() {}

struct Point {
  precise float4 position : SV_Position;
};
struct Factors {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this domain has 2 of SV_TessFactor, not 3
  float edges[3] : SV_TessFactor;
};
Factors Constants() { return (Factors)1; }
[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("Constants")]
Point Hull(InputPatch<Point, 1> patch) { return patch[0]; }

struct Size {
  float size : SIZE;
};
struct Age {
  float age : AGE;
};
[shader("geometry")] [maxvertexcount(2)]
// CHECK: :[[@LINE+1]]:{{.*}} warning: the vertices of 'b' go to stream 0 as well
void Streams(point Size v[1], inout PointStream<Size> a, inout PointStream<Age> b) {}

#ifdef TWICE
// TWICE: :[[@LINE+1]]:{{.*}} error: there is already a compute shader called 'Deep'
[shader("compute")] [numthreads(1, 1, 1)] void Deep(uint i : SV_GroupIndex) {}
#endif
