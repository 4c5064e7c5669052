// Ray queries, with the scene at a binding and in a heap.
// RUN: for flags in -O3 -O0 '-DHEAP -fspv-use-descriptor-heap'; do \
// RUN:   weft -T cs_6_9 -fspv-target-env=vulkan1.3 $flags %s -Fo %t && \
// RUN:   LD_LIBRARY_PATH=$WEFT_LAVAPIPE/lib %S/trace %t 1 main || exit; done

#include "scene.hlsli"

#define PLACE(query, which)                                                          \
  uint4(query.which##InstanceIndex(), query.which##InstanceID(), query.which##GeometryIndex(), \
        query.which##PrimitiveIndex())

void Placed() {
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(Scene, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES, 0xFF, Toward(kPlaced));
  EXPECT(query.Proceed(), false);
  EXPECT(query.CommittedStatus(), COMMITTED_TRIANGLE_HIT);
  EXPECT(query.RayFlags(), RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES);
  EXPECT(float4(query.WorldRayOrigin(), query.RayTMin()), float4(kPlaced, -2, 0.125));
  EXPECT(query.WorldRayDirection(), float3(0, 0, 2));
  EXPECT(PLACE(query, Committed), uint4(2, 12, 0, 1));
  EXPECT_NEAR(query.CommittedRayT(), 4.5);
  EXPECT_NEAR(query.CommittedTriangleBarycentrics(), float2(0.25, 0.5));
  EXPECT(query.CommittedTriangleFrontFace(), false);
  EXPECT_NEAR(query.CommittedObjectRayOrigin(), float3(1.25, 0.5, -1.25));
  EXPECT_NEAR(query.CommittedObjectRayDirection(), float3(0, 0, 0.5));
  EXPECT_NEAR(query.CommittedObjectToWorld3x4(), kPlacement);
  EXPECT_NEAR(query.CommittedObjectToWorld4x3(), transpose(kPlacement));
  EXPECT_NEAR(query.CommittedWorldToObject3x4(), kInverse);
  EXPECT_NEAR(query.CommittedWorldToObject4x3(), transpose(kInverse));
  EXPECT((float3x3)query.CommittedTriangleObjectPositions(), float3x3(1, 0, 1, 2, 0, 1, 1, 1, 1));
}

// Returns how many panes were offered.
uint Accept(inout RayQuery<0> query, uint wanted) {
  uint offered = 0;
  for (; query.Proceed(); ++offered) {
    const uint pane = query.CandidatePrimitiveIndex();
    EXPECT(query.CandidateType(), CANDIDATE_NON_OPAQUE_TRIANGLE);
    EXPECT(PLACE(query, Candidate), uint4(0, 10, 1, pane));
    EXPECT(query.CandidateTriangleFrontFace(), pane == 0);
    EXPECT_NEAR(query.CandidateTriangleRayT(), 1 + 0.5 * pane);
    EXPECT_NEAR(query.CandidateTriangleBarycentrics().x, pane == 0 ? 0.5 : 0.25);
    EXPECT(query.CandidateTriangleObjectPositions().p0, float3(2, 0, pane));
    if (pane == wanted) query.CommitNonOpaqueTriangleHit();
  }
  return offered;
}

// Two queries are under way at once, and one is used again.
void Panes() {
  RayQuery<0> far, neither;
  far.TraceRayInline(Scene, 0, 0xFF, Toward(kPanes));
  neither.TraceRayInline(Scene, 0, 0xFF, Toward(kPanes));
  EXPECT(Accept(far, 1), 2);
  EXPECT(Accept(neither, 2), 2);
  EXPECT(PLACE(far, Committed), uint4(0, 10, 1, 1));
  EXPECT(neither.CommittedStatus(), COMMITTED_NOTHING);
  far.TraceRayInline(Scene, 0, 0xFF, Toward(kPanes));
  EXPECT(far.Proceed(), true);
  far.Abort();
  EXPECT(far.Proceed(), false);
}

void Box() {
  RayQuery<0> query;
  query.TraceRayInline(Scene, 0, 0xFF, Toward(kSecondBox));
  while (query.Proceed()) {
    EXPECT(query.CandidateType(), CANDIDATE_PROCEDURAL_PRIMITIVE);
    EXPECT(query.CandidateProceduralPrimitiveNonOpaque(), true);
    EXPECT(query.CandidateInstanceContributionToHitGroupIndex(), 2);
    EXPECT_NEAR(query.CandidateObjectRayOrigin(), float3(1.25, 0.5, -2));
    EXPECT_NEAR(query.CandidateObjectRayDirection(), float3(0, 0, 2));
    EXPECT_NEAR(query.CandidateObjectToWorld3x4()[1], float4(0, 1, 0, 2));
    EXPECT_NEAR(query.CandidateWorldToObject4x3()[3], float3(0, -2, 0));
    if (query.CandidatePrimitiveIndex() == 1) query.CommitProceduralPrimitiveHit(1.25);
  }
  EXPECT(query.CommittedStatus(), COMMITTED_PROCEDURAL_PRIMITIVE_HIT);
  EXPECT(PLACE(query, Committed), uint4(1, 11, 0, 1));
  EXPECT(query.CommittedInstanceContributionToHitGroupIndex(), 2);
  EXPECT(query.CommittedRayT(), 1.25);
}

// What a query has committed changes without any store.
void Masks() {
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  uint hits = 0;
  for (uint bit = 0; bit < In(3); ++bit) {
    query.TraceRayInline(Scene, 0, 1u << bit, Toward(bit == 2 ? kPlaced : kFirstOpaque));
    query.Proceed();
    hits = 10 * hits + query.CommittedStatus();
  }
  EXPECT(hits, 101);
}

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  if (thread == 0) Placed();
  if (thread == 1) Panes();
  if (thread == 2) Box();
  if (thread == 3) Masks();
  FINISH;
}
