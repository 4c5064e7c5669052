// A graph with a node of each launch.
// RUN: compile() { weft -T lib_6_8 -fspv-target-env=vulkan1.3 --verify-each "$@" %s; }
// RUN: compile | FileCheck %s
// RUN: compile -O0 -Fo %t -Fre %t.json && compile -fspv-debug=vulkan-with-source -Fo %t
// RUN: tr -d " \n" < %t.json | FileCheck %s --check-prefix=JSON
// RUN: weft -T lib_6_8 --target=dxil-pc-shadermodel6.8-library -DNEUTRAL %s | grep '"stage", !"node"'

// CHECK:     OpExtension "SPV_AMDX_shader_enqueue"
// CHECK:     OpEntryPoint GLCompute %Split "Split" %job
// CHECK-DAG: OpExecutionModeId %Split MaxNumWorkgroupsAMDX %uint_64 %uint_1 %uint_1
// CHECK-DAG: OpExecutionModeId %Split MaxNodeRecursionAMDX %uint_4
// CHECK-DAG: OpExecutionMode %Collect CoalescingAMDX
// CHECK-DAG: OpExecutionModeId %Collect ShaderIndexAMDX %uint_2
// CHECK-DAG: OpExecutionMode %Watch LocalSize 1 1 1
// CHECK-DAG: OpExecutionModeId %Watch SharesInputWithAMDX %{{[0-9]+}} %uint_2
// CHECK-DAG: OpExecutionModeId %Watch IsApiEntryAMDX %false

// JSON:      "node":{"name":"Split","index":0,"coalescing":false,"max_grid":[64,1,1],"max_recursion":4,
// JSON-SAME: "name":"Gather",{{.*}}"node":{"name":"Collect","index":2,"coalescing":true,
// JSON-SAME: "input":{"max_records":16,"type":"struct","struct":1}
// JSON-SAME: "shares_input_of":{"name":"Collect","index":2}
// JSON-SAME: "node_outputs":[{"name":"Collect","index":2,"max_records":16,

// Records are packed as in C.
// CHECK-DAG: OpMemberDecorate %Job 1 PayloadDispatchIndirectAMDX
// CHECK-DAG: OpMemberDecorate %Job 1 Offset 4
// CHECK-DAG: OpMemberDecorate %Job 2 Offset 16
// CHECK-DAG: OpDecorate %Job TrackFinishWritingAMDX
// CHECK-DAG: OpDecorate %job Coherent
struct [NodeTrackRWInputSharing] Job {
  bool is_urgent;
  uint3 grid : SV_DispatchGrid;
  float3 origin;
  uint done;
};
struct Item {
  int2x3 cells;
  float weight;
};

// CHECK-DAG: OpDecorateId [[ITEMS:%[a-zA-Z_0-9]+]] PayloadNodeBaseIndexAMDX %uint_2
// CHECK-DAG: OpDecorateId [[ITEMS]] NodeMaxPayloadsAMDX %uint_16
// CHECK-DAG: OpDecorateId [[ITEMS]] PayloadNodeNameAMDX [[NAME:%[0-9]+]]
// CHECK-DAG: OpDecorateId [[BINS:%[a-zA-Z_0-9]+]] NodeSharesPayloadLimitsWithAMDX [[ITEMS]]
// CHECK-DAG: OpDecorateId [[BINS]] PayloadNodeArraySizeAMDX %uint_8
// CHECK-DAG: OpDecorate [[BINS]] PayloadNodeSparseArrayAMDX
// CHECK-DAG: [[NAME]] = OpConstantStringAMDX "Collect"

RWStructuredBuffer<float> Out;

void Fill(ThreadNodeOutputRecords<Item> records, float weight) {
  records.Get().weight = weight;
  records[0].cells = 1;
  records.OutputComplete();
}

// CHECK-LABEL: %Split = OpFunction
// CHECK:       [[SHARED:%[0-9]+]] = OpAllocateNodePayloadsAMDX %{{.*}} %uint_2 %uint_8 %uint_0
// CHECK:       OpAccessChain %_ptr_NodePayloadAMDX_float [[SHARED]]
// CHECK:       OpEnqueueNodePayloadsAMDX [[SHARED]]
// CHECK:       OpIsNodePayloadValidAMDX %bool %{{[0-9]+}} [[INDEX:%[0-9]+]]
// CHECK:       [[OWN:%[0-9]+]] = OpAllocateNodePayloadsAMDX %{{.*}} %uint_4 %{{[0-9]+}} [[INDEX]]
// CHECK:       OpEnqueueNodePayloadsAMDX [[OWN]]
// CHECK:       OpControlBarrier
// CHECK:       OpFinishWritingNodePayloadAMDX %bool %job
// CHECK:       [[EMPTY:%[0-9]+]] = OpAllocateNodePayloadsAMDX
// CHECK-NEXT:  OpEnqueueNodePayloadsAMDX [[EMPTY]]
[Shader("node")] [NodeMaxDispatchGrid(64, 1, 1)] [NodeMaxRecursionDepth(4)] [NumThreads(8, 1, 1)]
void Split(globallycoherent RWDispatchNodeInputRecord<Job> job, uint i : SV_GroupIndex,
           [MaxRecordsSharedWith(items)] [NodeArraySize(8)] [AllowSparseNodes] NodeOutputArray<Item> bins,
           [MaxRecords(16)] [NodeID("Collect", 2)] NodeOutput<Item> items, EmptyNodeOutput finish) {
  GroupNodeOutputRecords<Item> shared_items = items.GetGroupNodeOutputRecords(8);
  shared_items[i].weight = job.Get().origin.y;
  shared_items.OutputComplete();
  Fill(bins[i].GetThreadNodeOutputRecords(bins[i].IsValid() && job.Get().is_urgent), i);
  job.Get().done = 1;
#ifndef NEUTRAL
  Barrier(job, DEVICE_SCOPE | GROUP_SYNC);
  finish.GroupIncrementOutputCount(job.FinishedCrossGroupSharing() ? GetRemainingRecursionLevels() : 0);
#endif
}

// CHECK-LABEL: %Collect = OpFunction
// CHECK:       OpNodePayloadArrayLengthAMDX %uint %inputs
[Shader("node")] [NodeLaunch("coalescing")] [NodeID("Collect", 2)] [NumThreads(16, 1, 1)]
void Gather([MaxRecords(16)] GroupNodeInputRecords<Item> inputs, uint i : SV_GroupIndex) {
  if (i < inputs.Count()) Out[i] = inputs[i].weight + inputs.Get(i).cells[1][2];
}

[Shader("node")] [NodeLaunch("thread")] [NodeShareInputOf("Collect", 2)]
void Watch(ThreadNodeInputRecord<Item> unread) {}
