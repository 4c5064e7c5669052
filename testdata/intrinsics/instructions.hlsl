// Intrinsics whose results need more than a compute dispatch, by the instructions that they become.
// RUN: weft -T ps_6_8 -E images %s | FileCheck %s --check-prefix=IMAGES
// RUN: weft -T ps_6_6 -E discards %s | FileCheck %s --check-prefix=KILL
// RUN: weft -T ps_6_6 -E discards -fspv-target-env=vulkan1.3 %s | FileCheck %s --check-prefix=DEMOTE
// RUN: weft -T lib_6_5 -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefix=RAYS
// RUN: weft -T cs_6_5 -E query -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefix=QUERY
// RUN: weft -T cs_6_0 -E addresses %s | FileCheck %s --check-prefix=ADDRESSES

TextureCubeArray<float> Shadows;
Texture2DMS<float4> Samples;
vk::SampledTexture2D<float4> Combined;
vk::SampledTextureCUBE<float4> Sky;
SamplerComparisonState Less;
[[vk::input_attachment_index(0)]] vk::SubpassInput<float4> Previous;

// IMAGES: OpImageSampleDrefExplicitLod %float {{.*}} Lod %float_0
// IMAGES: OpImageSparseSampleImplicitLod {{.*}} Bias|ConstOffset|MinLod
// IMAGES: OpImageSparseTexelsResident
// IMAGES: OpImageQueryLod
// IMAGES: OpImageFetch {{.*}} Sample
// IMAGES: OpImageQuerySamples
// IMAGES: OpImageRead
// IMAGES: OpImageGather {{.*}} %uint_3
// IMAGES: OpDPdxFine
float4 images(float4 uv : UV) : SV_Target {
  float4 sum = Shadows.SampleCmpLevelZero(Less, uv, 0.5);
  uint status;
  sum += Combined.SampleBias(uv.xy, 1, int2(1, 2), 3, status);
  sum += CheckAccessFullyMapped(status);
  sum += Combined.CalculateLevelOfDetailUnclamped(uv.xy);
  sum += Samples.sample[2][uv.xy];
  sum.xy += Samples.GetSamplePosition(1);
  sum += Previous.SubpassLoad();
  sum += Sky.GatherAlpha(uv.xyz);
  return ddx_fine(sum);
}

// KILL:   OpAny
// KILL:   OpKill
// DEMOTE: OpDecorate {{.*}} BuiltIn HelperInvocation
// DEMOTE: OpDemoteToHelperInvocation
float4 discards(float2 edge : EDGE) : SV_Target {
  clip(edge);
  return IsHelperLane();
}

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float3x4> Results;

struct Color {
  float3 value;
};
struct Shadow {
  bool is_lit;
};

// Each type of payload has one variable.
// RAYS-COUNT-2: = OpVariable {{.*}} RayPayloadKHR
// RAYS-NOT:     = OpVariable {{.*}} RayPayloadKHR
// RAYS-COUNT-3: OpTraceRayKHR
[shader("raygeneration")]
void generate() {
  const RayDesc ray = {float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100};
  Color first = {0, 0, 0}, second = first;
  Shadow shadow = {false};
  TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, first);
  TraceRay(Scene, RAY_FLAG_FORCE_OPAQUE, 0xff, 1, 1, 1, ray, shadow);
  TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, second);
  Results[0][0].xyz = shadow.is_lit ? first.value : second.value;
}

// RAYS: OpReportIntersectionKHR
[shader("intersection")]
void intersect() {
  const Color attributes = {ObjectRayOrigin()};
  ReportHit(RayTCurrent(), 0, attributes);
}

// RAYS: OpIgnoreIntersectionKHR
[shader("anyhit")]
void filter(inout Shadow shadow, BuiltInTriangleIntersectionAttributes hit) {
  if (hit.barycentrics.x > ObjectToWorld3x4()[0][3]) IgnoreHit();
}

// The flags of the type and of the call are joined.
// QUERY: OpRayQueryInitializeKHR {{%[^ ]+ %[^ ]+}} %uint_132
// QUERY: OpRayQueryProceedKHR
// QUERY: OpRayQueryGetIntersectionObjectToWorldKHR {{.*}} %uint_1
// QUERY: OpTranspose
[numthreads(1, 1, 1)]
void query() {
  RayQuery<RAY_FLAG_CULL_NON_OPAQUE> query;
  query.TraceRayInline(Scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xff, (RayDesc)1);
  query.Proceed();
  if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) Results[0] = query.CommittedObjectToWorld3x4();
}

uint64_t Address;

// ADDRESSES: OpExecutionMode {{.*}} SignedZeroInfNanPreserve 32
// ADDRESSES: OpString "%u"
// ADDRESSES: OpLoad {{.*}} Aligned 16
// ADDRESSES: OpStore {{.*}} Aligned 4
// ADDRESSES: OpReadClockKHR %ulong %uint_3
[numthreads(1, 1, 1)]
void addresses() {
  vk::ext_execution_mode(4461, 32);
  const vk::BufferPointer<Color, 16> color = vk::BufferPointer<Color, 16>(Address);
  vk::RawBufferStore<float3>(Address + 16, color.Get().value);
  printf("%u", (uint)vk::ReadClock(vk::SubgroupScope));
}
