// What scene.cc builds. Seen along z, a triangle has a right angle at its first corner and two
// sides of 1; a box is a cube of 1.
//
//   instance  ID  mask  hit group  geometry   primitive 0             primitive 1
//   0         10  1     0          0, opaque  at (0,0,0), facing away  at (1,0,1), facing away
//                                  1, panes   at (2,0,0), facing rays  at (2,0,1), facing away
//   1         11  2     2          0, boxes   at (0,0,0)               at (1,0,0)
//   2         12  4     0          as instance 0
//
// Instance 1 is moved by 2 along y, and instance 2 is placed by kPlacement.

#include "../intrinsics/expect.hlsli"

#ifdef HEAP
static RaytracingAccelerationStructure Scene = ResourceDescriptorHeap[2];
#else
RaytracingAccelerationStructure Scene;
#endif

static const float3x4 kPlacement = {0, -2, 0, 20, 1, 0, 0, 5, 0, 0, 4, 3};
static const float3x4 kInverse = {0, 1, 0, -5, -0.5, 0, 0, 10, 0, 0, 0.25, -0.75};

// Where rays meet each thing. On a triangle that faces away, the barycentrics are (0.25, 0.5).
static const float2 kFirstOpaque = {0.25, 0.5}, kSecondOpaque = {1.25, 0.5}, kPanes = {2.25, 0.5};
static const float2 kSecondBox = {1.25, 2.5}, kPlaced = {19, 6.25}, kNothing = {-5, 7};

// It meets z = 0 at t = 1, z = 1 at 1.5, and the second opaque triangle of instance 2 at 4.5.
RayDesc Toward(float2 place) {
  RayDesc ray = {float3(place, -2), 0.125, float3(0, 0, 2), 100};
  return ray;
}
