#include "tools/lsp/descriptions.h"

#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weft::lsp {
namespace {

// The first that matches counts. A name may have one `*` for any letters, and `|` parts several.
// clang-format off
constexpr std::string_view kFunctions = R"(
abs: The value without its sign.
acos: The angle in radians, from 0 to pi, whose cosine is x.
asin: The angle in radians, from -pi/2 to pi/2, whose sine is x.
atan: The angle in radians, from -pi/2 to pi/2, whose tangent is x.
atan2: The angle in radians of the point (x, y). Its first argument is y.
ceil: The least whole number that is not below x.
clamp: x, kept between a least and a greatest value.
cos: The cosine of an angle in radians.
cosh: The hyperbolic cosine.
degrees: An angle in radians, as degrees.
exp: e to the power of x.
exp2: 2 to the power of x.
floor: The greatest whole number that is not above x.
fma: a * b + c, rounded once.
fmod: The remainder of x / y, with the sign of x.
frac: x - floor(x).
frexp: The mantissa of x. Its exponent of 2 goes to the second argument.
isfinite: Whether x is neither infinite nor NaN.
isinf: Whether x is infinite.
isnan: Whether x is NaN.
isnormal: Whether x is finite, and neither zero nor denormal.
ldexp: x times 2 to the power of the second argument.
lerp: x + s * (y - x): the value a fraction s of the way from x to y.
log: The logarithm to the base e.
log10: The logarithm to the base 10.
log2: The logarithm to the base 2.
mad: a * b + c, which may or may not be fused.
max: The greater of two values.
min: The lesser of two values.
modf: The fraction of x, with its sign. The whole part goes to the second argument.
pow: x to the power of y. It is undefined for a negative x.
radians: An angle in degrees, as radians.
rcp: 1 / x.
round: The nearest whole number. A half goes to the even one.
rsqrt: 1 / sqrt(x).
saturate: x, kept between 0 and 1.
sign: -1, 0 or 1, as x is negative, zero or positive.
sin: The sine of an angle in radians.
sincos: Writes the sine and the cosine of an angle in radians.
sinh: The hyperbolic sine.
smoothstep: 0 below the first argument and 1 above the second, and a smooth curve as x goes between.
sqrt: The square root.
step: 1 where the second argument is at least the first, and otherwise 0.
tan: The tangent of an angle in radians.
tanh: The hyperbolic tangent.
trunc: x, rounded towards zero.
cross: The vector at right angles to two others, as long as the area between them.
distance: How far apart two points are.
dst: (1, a.y * b.y, a.z, b.w), for the attenuation of a light.
faceforward: The normal, negated unless the incident vector points against the third argument.
length: The length of a vector.
lit: The ambient, diffuse and specular factors, and 1, from n.l, n.h and an exponent.
normalize: The vector of length 1 in the same direction.
reflect: The direction of an incident vector after it bounces off a surface with this normal.
refract: The direction of an incident vector beyond a surface with this normal and ratio of indices.
D3DCOLORtoUBYTE4: A colour from 0 to 1 as integers up to 255, with red and blue exchanged.
all: Whether every component is other than zero.
any: Whether some component is other than zero.
and: && for each component. Both arguments are evaluated.
or: || for each component. Both arguments are evaluated.
select: For each component, the second argument where the first is true, and otherwise the third.
NonUniformResourceIndex: Marks an index into an array of resources as one that may differ between lanes.
__builtin_expect: The first argument, with the hint that it likely equals the second.
__builtin_assume: Lets the compiler take the condition to be true.
dot: The sum of the products of two vectors' components.
mul: The matrix product. A vector is a row on the left, and a column on the right.
transpose: The matrix whose rows are this one's columns.
determinant: The determinant of a square matrix.
asdouble: The double that has these low and high 32 bits.
asfloat|asfloat16: The same bits, as a floating-point number.
asint|asint16: The same bits, as a signed integer.
asuint|asuint16: The same bits, as an unsigned integer.
f16tof32: The value of the 16-bit float in the low half of an integer.
f32tof16: The value as a 16-bit float, in the low half of an integer.
countbits: How many bits are set.
firstbithigh: The number of the highest bit that is set, or in a negative integer clear; -1 if there is none.
firstbitlow: The number of the lowest bit that is set; -1 if there is none.
reversebits: The bits in the opposite order.
AddUint64: Adds 64-bit integers that are given as pairs of a low and a high word.
msad4: Adds the differences between four bytes and each of four windows on eight others, where the former are not zero.
pack_clamp_*: Four integers in the bytes of a word, each kept within a byte's range.
pack_*: The low bytes of four integers, in one word.
unpack_*: The four bytes of a word, as integers.
dot4add_*: The dot product of two words' bytes, plus the third argument.
dot2add: The dot product of two pairs of halves, plus a float.
ddx|ddx_coarse: How a value changes from one pixel to the next across, perhaps once for a quad.
ddx_fine: How a value changes from one pixel to the next across, in this row of the quad.
ddy|ddy_coarse: How a value changes from one pixel to the next down, perhaps once for a quad.
ddy_fine: How a value changes from one pixel to the next down, in this column of the quad.
fwidth: abs(ddx(x)) + abs(ddy(x)).
clip: Discards the pixel if some component is negative.
IsHelperLane: Whether this lane runs only to give its quad derivatives.
EvaluateAttributeAtSample: An input, interpolated at one of the pixel's samples.
EvaluateAttributeCentroid: An input, interpolated within the covered part of the pixel.
EvaluateAttributeSnapped: An input, interpolated at an offset in sixteenths of a pixel.
GetAttributeAtVertex: An input that is not interpolated, as one vertex of the triangle gave it.
SetMeshOutputCounts: Says how many vertices and primitives the group writes.
DispatchMesh: Ends an amplification shader, and starts groups of the mesh shader with a payload.
printf: Prints a message, where Vulkan's debug layer is on.
DebugBreak: Stops in a debugger, if there is one.
abort: Would end the draw or dispatch. SPIR-V has no such thing.
GetRenderTargetSample*: Asks about the render target's samples. SPIR-V has no such thing.
tex*: Samples as shader model 3 did. Call a texture's Sample instead.
GroupMemoryBarrier: Waits until this thread's accesses of groupshared memory are done.
DeviceMemoryBarrier: Waits until this thread's accesses of buffers and textures are done.
AllMemoryBarrier: Waits until all of this thread's accesses of memory are done.
GroupMemoryBarrierWithGroupSync: Waits until all threads of the group are here, and their accesses of groupshared memory are done.
DeviceMemoryBarrierWithGroupSync: Waits until all threads of the group are here, and their accesses of buffers and textures are done.
AllMemoryBarrierWithGroupSync: Waits until all threads of the group are here, and all their accesses of memory are done.
Barrier: Orders the accesses of the kinds of memory that the flags name, and may wait for the group.
InterlockedAdd*: Adds to memory in one indivisible step, and can give the value that was there.
InterlockedAnd*|InterlockedOr*|InterlockedXor*: Combines bits with those in memory in one indivisible step, and can give the value that was there.
InterlockedMin*: Keeps the lesser value in memory in one indivisible step, and can give the one that was there.
InterlockedMax*: Keeps the greater value in memory in one indivisible step, and can give the one that was there.
InterlockedExchange*: Stores a value in one indivisible step, and gives the one that was there.
InterlockedCompareStore*: Stores a value if memory holds the expected one, in one indivisible step.
InterlockedCompareExchange*: Stores a value if memory holds the expected one, in one indivisible step, and gives the one that was there.
Process*: Rounds and limits a patch's tessellation factors, and derives the inner ones.
CheckAccessFullyMapped: Whether the access that gave this status touched only memory that is resident.
WaveGetLaneIndex: This lane's number in its wave.
WaveGetLaneCount: How many lanes a wave has.
GetGroupWaveIndex: This wave's number in its group.
GetGroupWaveCount: How many waves the group has.
WaveIsFirstLane: Whether this is the active lane with the lowest number.
WaveActiveAllTrue: Whether the condition holds in every active lane.
WaveActiveAnyTrue: Whether the condition holds in some active lane.
WaveActiveBallot: A mask with a bit for each active lane in which the condition holds.
WaveActiveAllEqual: Whether all active lanes have the same value.
WaveMatch: A mask of the active lanes that have this lane's value.
WaveReadLaneAt: The value that the given lane has.
WaveReadLaneFirst: The value that the first active lane has.
WaveActiveCountBits: In how many active lanes the condition holds.
WaveActiveSum: The sum over all active lanes.
WaveActiveProduct: The product over all active lanes.
WaveActiveMin: The least value among the active lanes.
WaveActiveMax: The greatest value among the active lanes.
WaveActiveBit*: The bits of all active lanes, combined.
WavePrefixCountBits: In how many active lanes before this one the condition holds.
WavePrefixSum: The sum over the active lanes before this one.
WavePrefixProduct: The product over the active lanes before this one.
WaveMultiPrefix*: Combines the values of the active lanes before this one that are in its mask.
QuadReadLaneAt: The value that the given lane of the quad has.
QuadReadAcrossX: The value of the quad's other lane in this row.
QuadReadAcrossY: The value of the quad's other lane in this column.
QuadReadAcrossDiagonal: The value of the quad's opposite lane.
QuadAll: Whether the condition holds in every lane of the quad.
QuadAny: Whether the condition holds in some lane of the quad.
TraceRay: Sends a ray through a scene, and runs its hit or miss shaders on the payload.
CallShader: Runs a callable shader from the shader table.
ReportHit: Offers a hit at a distance along the ray, and tells whether it was accepted.
IgnoreHit: Ends an any-hit shader, and rejects the hit.
AcceptHitAndEndSearch: Ends an any-hit shader, and makes this hit the closest.
DispatchRaysIndex: This thread's place in the dispatch of rays.
DispatchRaysDimensions: The size of the dispatch of rays.
*WorldRayOrigin: Where the ray starts, in the world's space.
*WorldRayDirection: The ray's direction, in the world's space.
*ObjectRayOrigin: Where the ray starts, in the instance's space.
*ObjectRayDirection: The ray's direction, in the instance's space.
*RayTMin: The distance along the ray at which it begins.
*RayTCurrent|*RayT: The distance along the ray of the hit, or else of its end.
*RayFlags: The flags that the ray was traced with.
*HitKind: Which face of a triangle was hit, or what the intersection shader reported.
*InstanceID: The number that the application gave to the instance that was hit.
*InstanceIndex: The place in the scene of the instance that was hit.
*GeometryIndex: The place in its instance of the geometry that was hit.
*PrimitiveIndex: The place in its geometry of the primitive that was hit.
*ObjectToWorld|*ObjectToWorld3x4|*ObjectToWorld4x3: The matrix from the instance's space to the world's.
*WorldToObject|*WorldToObject3x4|*WorldToObject4x3: The matrix from the world's space to the instance's.
*TriangleObjectPositions: The corners of the triangle that was hit, in the instance's space.
dx::HitObject::MakeNop: A hit object that is neither a hit nor a miss.
dx::HitObject::MakeMiss: The hit object of a ray that has missed.
dx::HitObject::TraceRay: Traces a ray, and gives its outcome without running its closest-hit or miss shader.
dx::HitObject::FromRayQuery: The hit object of a query's committed hit.
dx::HitObject::Invoke: Runs a hit object's closest-hit or miss shader on the payload.
dx::MaybeReorderThread: Lets the device regroup threads by their hit objects and a hint.
GetRemainingRecursionLevels: How often this node may still launch itself.
vk::RawBufferLoad: Reads a value at a device address.
vk::RawBufferStore: Writes a value at a device address.
vk::static_pointer_cast: A buffer pointer to a base of what this one points to.
vk::reinterpret_pointer_cast: A buffer pointer of another type to the same address.
vk::ReadClock: A counter of time, which is consistent within the given scope.
vk::ext_execution_mode*: Gives the entry point one of SPIR-V's execution modes.
)";

// A method that is not here means what the function of its name does.
constexpr std::string_view kMethods = R"(
operator[]: The element or texel at an index.
constructor: Makes the object.
Load: Reads without a sampler, at integer coordinates, an index or an offset in bytes.
Load2|Load3|Load4: Reads so many words at an offset in bytes.
Store: Writes a value at an offset in bytes.
Store2|Store3|Store4: Writes so many words at an offset in bytes.
IncrementCounter: Adds 1 to the buffer's counter, and gives the value from before.
DecrementCounter: Takes 1 from the buffer's counter, and gives the value from after.
Append: Adds an element to the end of a buffer, or a vertex to a stream.
Consume: Takes the last element off the buffer.
RestartStrip: Ends the strip, so that the next vertex begins another.
GetDimensions: Writes the resource's size.
Sample: Filters the texture at the level that the coordinates' derivatives choose.
SampleBias: Filters the texture at the level that the derivatives choose, plus a bias.
SampleLevel: Filters the texture at the given level.
SampleGrad: Filters the texture at the level that the given derivatives choose.
SampleCmp: Compares texels with a value and filters the outcomes, at the level that the derivatives choose.
SampleCmpBias: Compares texels with a value and filters the outcomes, with a bias on the level.
SampleCmpLevel: Compares texels with a value and filters the outcomes, at the given level.
SampleCmpLevelZero: Compares texels with a value and filters the outcomes, at level 0.
SampleCmpGrad: Compares texels with a value and filters the outcomes, at the level that the given derivatives choose.
CalculateLevelOfDetail: The level that Sample would read.
CalculateLevelOfDetailUnclamped: The level that Sample would read, if neither the sampler nor the texture had limits.
GatherCmp*: Compares one channel of the four texels around the coordinates with a value.
GatherRaw: The bits of the four texels around the coordinates, unconverted.
Gather*: One channel of the four texels around the coordinates; red, unless the name says another.
SubpassLoad: Reads the attachment at this pixel.
mips[][]: The texel at a level and integer coordinates.
sample[][]: One sample of the texel at integer coordinates.
GetSamplePosition: Where a sample lies within its texel.
Get: A node's record, or what a buffer pointer points to.
Count: How many records the node's input has.
FinishedCrossGroupSharing: Whether this is the last group to finish with the shared record.
IsValid: Whether the graph has the node behind this output.
GetThreadNodeOutputRecords: Allocates records for this thread to send.
GetGroupNodeOutputRecords: Allocates records for the whole group to send.
OutputComplete: Hands the records to their node.
ThreadIncrementOutputCount: Sends empty records from this thread.
GroupIncrementOutputCount: Sends empty records from the whole group.
IsHit: Whether the ray has hit something.
IsMiss: Whether the ray has missed.
IsNop: Whether the object is neither a hit nor a miss.
GetShaderTableIndex: The record of the shader table that Invoke would run.
SetShaderTableIndex: Chooses the record of the shader table that Invoke runs.
GetAttributes: Writes the attributes of the hit.
LoadLocalRootTableConstant: A word of the hit's record in the shader table.
TraceRayInline: Begins the query for a ray. Proceed does the work.
Proceed: Searches on, and tells whether there is a candidate for the shader to judge.
Abort: Ends the search.
CommitNonOpaqueTriangleHit: Accepts the candidate triangle.
CommitProceduralPrimitiveHit: Accepts the candidate procedural primitive, at a distance.
CandidateProceduralPrimitiveNonOpaque: Whether the candidate procedural primitive is not opaque.
CandidateType: Whether the candidate is a triangle or a procedural primitive.
CommittedStatus: Whether the closest hit so far is a triangle, a procedural primitive or nothing.
*TriangleBarycentrics: The weights of the triangle's second and third corner at the hit.
*TriangleFrontFace: Whether the ray hits the triangle's front.
*InstanceContributionToHitGroupIndex: The instance's offset into the table of hit groups.
)";

constexpr std::string_view kSemantics = R"(
SV_Position: A vertex's position in clip space. In a pixel shader, the pixel's centre and depth.
SV_Target: A colour for the render target of this number.
SV_DispatchThreadID: This thread's place in the whole dispatch.
SV_GroupID: This group's place in the dispatch.
SV_GroupThreadID: This thread's place in its group.
SV_GroupIndex: This thread's place in its group, as one number.
SV_VertexID: The index of this vertex.
SV_InstanceID: The index of this instance.
SV_StartVertexLocation: The draw's first vertex.
SV_StartInstanceLocation: The draw's first instance.
SV_ClipDistance: Distances to planes, behind which a primitive is cut off.
SV_CullDistance: Distances to planes, behind which a whole primitive is dropped.
SV_RenderTargetArrayIndex: The layer that the primitive is drawn to.
SV_ViewportArrayIndex: The viewport that the primitive is drawn to.
SV_PrimitiveID: The index of this primitive.
SV_ViewID: Which of several views is being drawn.
SV_OutputControlPointID: The control point that this run of a hull shader writes.
SV_GSInstanceID: Which run of a geometry shader this is for its primitive.
SV_DomainLocation: This vertex's place on its patch.
SV_TessFactor: Into how many parts each edge of a patch is divided.
SV_InsideTessFactor: Into how many parts the inside of a patch is divided.
SV_IsFrontFace: Whether the triangle faces the viewer.
SV_SampleIndex: The sample that is being shaded. The shader then runs for each.
SV_Coverage: A mask of the pixel's samples that are covered, or are to be written.
SV_InnerCoverage: Whether the primitive surely covers the whole pixel.
SV_Barycentrics: The weights of the triangle's corners at this pixel.
SV_Depth: The depth that the pixel gets in place of its own.
SV_DepthGreaterEqual: A new depth for the pixel that is no less than its own.
SV_DepthLessEqual: A new depth for the pixel that is no greater than its own.
SV_StencilRef: The pixel's reference value for the stencil test.
SV_ShadingRate: How many pixels one run of the pixel shader covers.
SV_CullPrimitive: Whether a mesh shader's primitive is dropped.
SV_DispatchGrid: How many groups a node's record launches.
POSITION|NORMAL|TANGENT|BINORMAL|COLOR|TEXCOORD|BLENDINDICES|BLENDWEIGHT: A name of your own for a value between stages.
)";
// clang-format on

std::vector<Description> Rows(llvm::StringRef table) {
  std::vector<Description> rows;
  for (const llvm::StringRef line : llvm::split(table.trim(), '\n')) {
    const auto [names, text] = line.split(": ");
    for (const llvm::StringRef name : llvm::split(names, '|')) rows.push_back({name, text});
  }
  return rows;
}

llvm::StringRef LookUp(llvm::ArrayRef<Description> rows, llvm::StringRef name) {
  for (const Description& row : rows) {
    const auto [start, end] = row.name.split('*');
    if (row.name.contains('*') ? name.starts_with(start) && name.ends_with(end) : name == row.name)
      return row.text;
  }
  return "";
}

}  // namespace

llvm::StringRef DescribeIntrinsic(llvm::StringRef name, bool is_method) {
  static const std::vector<Description> functions = Rows(kFunctions);
  static const std::vector<Description> methods = Rows(kMethods);
  const llvm::StringRef own = is_method ? LookUp(methods, name) : "";
  return own.empty() ? LookUp(functions, name) : own;
}

std::vector<Description> Semantics() { return Rows(kSemantics); }

llvm::StringRef DescribeSemantic(llvm::StringRef name) {
  for (const Description& row : Semantics()) {
    if (row.name.equals_insensitive(name.rtrim("0123456789"))) return row.text;
  }
  return "";
}

std::string DescribeAttribute(const AttributeRow& row) {
  if (row.meaning.empty()) return "It changes nothing in SPIR-V.";
  std::string text = row.meaning.str() + ".";
  std::erase(text, '`');
  text.front() = llvm::toUpper(text.front());
  return text;
}

}  // namespace weft::lsp
