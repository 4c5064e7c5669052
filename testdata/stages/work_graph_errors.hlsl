// RUN: compile() { not weft -T lib_6_8 "$@" %s 2>&1; }
// RUN: compile -fspv-target-env=vulkan1.3 -DDECLARED | FileCheck %s
// RUN: compile -fspv-target-env=vulkan1.3 -DWRITTEN | FileCheck %s --check-prefix=WRITTEN
// RUN: compile -fspv-target-env=vulkan1.3 -DCHOSEN | FileCheck %s --check-prefix=CHOSEN
// RUN: compile -fspv-target-env=vulkan1.3 -DATOMIC | FileCheck %s --check-prefix=ATOMIC
// RUN: compile -fspv-target-env=vulkan1.3 | FileCheck %s --check-prefix=UNTRACKED
// RUN: compile | FileCheck %s --check-prefix=OLD

struct Item {
  uint value;
};
#define THREAD_NODE [Shader("node")] [NodeLaunch("thread")] void

#ifdef DECLARED
// CHECK: :[[@LINE+1]]:{{.*}} error: node shader 'NoGrid' needs either [NodeDispatchGrid] or
[Shader("node")] [NumThreads(1, 1, 1)] void NoGrid() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: [nodedispatchgrid] takes integers from 1 on
[Shader("node")] [NumThreads(1, 1, 1)] [NodeDispatchGrid(0, 1, 1)] void EmptyGrid() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: node shader 'Wide' needs [numthreads(1, 1, 1)] or none
[NumThreads(2, 1, 1)] THREAD_NODE Wide() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: 'EmptyNodeInput' is for a node with [NodeLaunch("coalescing")]
THREAD_NODE Mismatched(EmptyNodeInput input) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a node has only one input
THREAD_NODE Twice(ThreadNodeInputRecord<Item> a, ThreadNodeInputRecord<Item> b) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a record must be a struct of numbers, not 'float'
THREAD_NODE Bare(NodeOutput<float> output) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: [MaxRecordsSharedWith] must name an output that has its own limit
THREAD_NODE Lonely([MaxRecordsSharedWith(output)] NodeOutput<Item> output) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a compute shader cannot take parameter 'output'
[Shader("compute")] [NumThreads(1, 1, 1)] void Compute(NodeOutput<Item> output) {}
#elif defined(WRITTEN)
// WRITTEN: :[[@LINE+1]]:{{.*}} error:
THREAD_NODE Written(ThreadNodeInputRecord<Item> input) { input.Get().value = 1; }
#elif defined(ATOMIC)
// ATOMIC: :[[@LINE+1]]:{{.*}} error: SPIR-V has no atomic operations on the records of a node
THREAD_NODE Atomic(RWThreadNodeInputRecord<Item> input) { InterlockedAdd(input.Get().value, 1); }
#elif defined(CHOSEN)
THREAD_NODE Chosen(ThreadNodeInputRecord<Item> input, NodeOutput<Item> a, NodeOutput<Item> b) {
  // CHOSEN: :[[@LINE+1]]:{{.*}} error: {{.*}} cannot be chosen at run time
  ThreadNodeOutputRecords<Item> records = a.GetThreadNodeOutputRecords(1);
  if (input.Get().value == 0) records = b.GetThreadNodeOutputRecords(1);
  records.OutputComplete();
}
#else
[Shader("node")] [NumThreads(1, 1, 1)] [NodeDispatchGrid(2, 1, 1)]
// OLD: :[[@LINE+1]]:{{.*}} error: node shader 'Untracked' needs -fspv-target-env=vulkan1.3
void Untracked(RWDispatchNodeInputRecord<Item> input) {
  // UNTRACKED: :[[@LINE+1]]:{{.*}} error: FinishedCrossGroupSharing needs a record with
  input.FinishedCrossGroupSharing();
}
#endif
