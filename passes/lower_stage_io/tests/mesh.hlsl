// Mesh shading is NVIDIA's before SPIR-V 1.4.
// RUN: weft -T ms_6_5 -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefixes=CHECK,EXT
// RUN: weft -T ms_6_5 %s | FileCheck %s --check-prefixes=CHECK,NV
// RUN: weft -T as_6_5 -E Amplify -fspv-target-env=vulkan1.2 %s | FileCheck %s --check-prefix=TASK
// RUN: weft -T as_6_5 -E Amplify %s | FileCheck %s --check-prefix=NVTASK

struct Payload {
  bool on;
  float3 color;
};
struct Vertex {
  float2 clip : SV_ClipDistance;
};
struct Primitive {
  float3 color : COLOR;
};

// EXT: OpEntryPoint MeshEXT
// NV: OpEntryPoint MeshNV
// CHECK-DAG: OutputVertices 8
// CHECK-DAG: OutputPrimitives{{EXT|NV}} 4
// CHECK-DAG: OpDecorate %out_var_COLOR PerPrimitive
// NV-DAG: OpMemberDecorate %Payload 1 PerTaskNV
// NV-DAG: OpMemberDecorate %Payload 1 Offset 4
// CHECK: AccessChain %_ptr_Output_float %out_var_SV_ClipDistance %uint_5 %uint_1
// CHECK: AccessChain %_ptr_Output_v3float %out_var_COLOR %uint_3
// EXT: AccessChain %_ptr_Output_uint %lines %uint_3 %uint_1
// NV: AccessChain %_ptr_Output_uint %lines %uint_7
[outputtopology("line")]
[numthreads(1, 1, 1)]
void main(in payload Payload input, out vertices Vertex points[8], out indices uint2 lines[4],
          out primitives Primitive data[4]) {
  SetMeshOutputCounts(8, 4);
  points[5].clip.y = 1;
  data[3].color = input.color;
  lines[3].y = 5;
}

// A payload that is not groupshared is copied.
// TASK: [[PAYLOAD:%[^ ]+]] = OpVariable {{.*}} TaskPayloadWorkgroupEXT
// TASK: OpControlBarrier
// TASK: OpStore [[PAYLOAD]]
// TASK: OpEmitMeshTasksEXT %uint_2 %uint_3 %uint_4 [[PAYLOAD]]
// NVTASK: OpDecorate [[COUNT:%.+]] BuiltIn TaskCountNV
// NVTASK: OpStore [[COUNT]] %uint_24
[numthreads(1, 1, 1)]
void Amplify() {
  Payload local = {true, 1, 2, 3};
  DispatchMesh(2, 3, 4, local);
}
