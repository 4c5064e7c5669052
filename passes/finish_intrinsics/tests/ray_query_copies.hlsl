// A copy of a RayQuery is the query itself.
// RUN: compile() { weft -T cs_6_5 -fspv-target-env=vulkan1.2 "$@" %s; }
// RUN: for entry in Returned Assigned InStruct TwoReturns; do for flag in -O0 -O3 -fspv-debug=vulkan; do \
// RUN:   compile -E $entry $flag | FileCheck %s || exit; done; done
// RUN: (! compile -E Chosen; ! compile -E Reused) 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: compile -E Zeroed -DZEROED 2>&1 | FileCheck %s --check-prefixes=CAST,CHECK

// CAST: warning: a number cannot fill a RayQuery, so the one in 'Search' is new
// CHECK: OpRayQueryInitializeKHR [[QUERY:%[a-z_0-9]+]]
// CHECK: OpRayQueryProceedKHR %bool [[QUERY]]{{$}}

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<uint> Out;

RayQuery<0> Start(uint mask) {
  RayQuery<0> query;
  query.TraceRayInline(Scene, 0, mask, (RayDesc)1);
  return query;
}

[numthreads(1, 1, 1)] void Returned() {
  RayQuery<0> query = Start(1);
  Out[0] = query.Proceed();
}

[numthreads(1, 1, 1)] void Assigned() {
  RayQuery<0> query;
  query = Start(1);
  Out[0] = query.Proceed();
}

struct Search {
  uint steps;
  RayQuery<0> query;
};
bool Step(Search search) { return search.query.Proceed(); }

[numthreads(1, 1, 1)] void InStruct() {
  Search search;
  search.query.TraceRayInline(Scene, 0, 1, (RayDesc)1);
  Out[0] = Step(search);
}

RayQuery<0> StartAndNote() {
  RayQuery<0> query = Start(1);
  if (Out[1] == 0) return query;
  Out[2] = 1;
  return query;
}

[numthreads(1, 1, 1)] void TwoReturns() { Out[0] = StartAndNote().Proceed(); }

[numthreads(1, 1, 1)] void Chosen() {
  RayQuery<0> query;
  // ERROR: :[[@LINE+1]]:{{.*}} error: SPIR-V cannot copy a RayQuery
  if (Out[1] == 0) query = Start(1);
  Out[0] = query.Proceed();
}

[numthreads(1, 1, 1)] void Reused() {
  RayQuery<0> query;
  query.TraceRayInline(Scene, 0, 2, (RayDesc)1);
  // ERROR: :[[@LINE+1]]:{{.*}} error: SPIR-V cannot copy a RayQuery
  for (uint i = 0; query.Proceed(); ++i) query = Start(i);
}

#ifdef ZEROED
[numthreads(1, 1, 1)] void Zeroed() {
  Search search = (Search)0;
  search.query.TraceRayInline(Scene, 0, 1, (RayDesc)1);
  Out[0] = search.query.Proceed();
}
#endif
