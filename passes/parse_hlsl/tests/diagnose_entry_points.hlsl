// Entry points, and what is a mistake only where one reaches it.
// RUN: %S/Inputs/verify.py %s

struct Point { float4 place : SV_Position; };

//--- -T cs_6_0
struct Weights { static const int kAll[3]; };
static Texture2D First = ResourceDescriptorHeap[0];
// warning: a descriptor heap needs shader model 6.6 [-Whlsl-availability]
void Unreached() { Texture2D t = ResourceDescriptorHeap[1]; }
void Log(string text) {}
[[vk::ext_instruction(1)]] void Literal([[vk::ext_literal]] int operand);
RaytracingAccelerationStructure Scene;
SamplerComparisonState Shadow;

[numthreads(4, 1, 1)]
[WaveSize(32)]  // warning: 'wavesize' needs shader model 6.6 ...
[NodeIsProgramEntry]  // warning: 'nodeisprogramentry' is not for a compute shader [-Wdxc-compat]
void main(uint t : SV_GroupIndex) {
  t = Weights::kAll[t];  // warning: 'Weights::kAll' is never given a value, so it is zero ...
  Barrier(UAV_MEMORY, 0);  // warning: 'Barrier' needs shader model 6.8 ...
  First.CalculateLevelOfDetail(Shadow, 0);  // warning: ... with a comparison sampler needs shader model 6.8 ...
  Log("text");  // warning: only 'printf' takes a string ...
  Literal(t);  // warning: an argument for 'vk::ext_literal' must be a constant ...
  RayQuery<0> query;
  query.TraceRayInline(Scene, RAY_FLAG_FORCE_OMM_2_STATE, 0, (RayDesc)0);  // warning: ... model 6.9 ...
}
//--- -T cs_6_8
Texture2D Image;
[numthreads(1, 1, 1)]
void main() {
  Barrier(NODE_INPUT_MEMORY, 0);  // warning: only a node shader has the memory of nodes [-Whlsl-barrier]
  Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE);  // warning: 'DEVICE_SCOPE' needs memory that the device shares ...
  Barrier(0, GROUP_SCOPE);  // warning: 'GROUP_SCOPE' needs memory that the group shares ...
  Barrier(Image, 0);  // warning: 'Barrier' takes flags or a writable resource ...
  Barrier(ALL_MEMORY, DEVICE_SCOPE | GROUP_SYNC);
}
//--- -T as_6_5
struct Work { Texture2D image; };
[[vk::input_attachment_index(0)]] SubpassInput Earlier;
[numthreads(1, 1, 1)]
void main() {
  Work work;
  Earlier.SubpassLoad();  // warning: only a pixel shader has subpass inputs ...
  DispatchMesh(1, 1, 1, work);  // error: 'DispatchMesh' takes only data, and 'Work' holds a resource
  // warning: DXC does not accept a payload that is not 'groupshared' ...
}
//--- -T ms_6_5
void main(in payload Point a, in payload Point b) {}  // error: only one parameter can be 'payload'
//--- -T ms_6_5
void main(out indices int3 corners[1]) {}  // warning: DXC does not accept 'indices' of 'int3' ...
//--- -T hs_6_0
void Factors(InputPatch<Point, 4> patch) {}
// warning: this function's input patch must have 3 points, as that of 'main' has ...
[domain("tri")] [outputcontrolpoints(3)] [patchconstantfunc("Factors")]
void main(InputPatch<Point, 3> patch) {  // warning: a hull shader needs the attribute 'outputtopology' ...
  // warning: a hull shader and its patch constant function cannot call each other, as 'main' does ...
  InputPatch<Point, 4> other;
  Factors(other);
}
//--- -T lib_6_x
void Pong();
void Ping() { Pong(); }
void Pong() { Ping(); }  // warning: 'Pong' is recursive, so it cannot be called [-Wdxc-compat]
static void Private() { Private(); }
//--- -T vs_6_8
Texture2D Image;
SamplerComparisonState Shadow;
void main() {
  Barrier(GROUP_SHARED_MEMORY, 0);  // warning: this stage has no 'groupshared' memory [-Whlsl-barrier]
  Image.CalculateLevelOfDetail(Shadow, 0);  // warning: a vertex shader has no derivatives ...
}
