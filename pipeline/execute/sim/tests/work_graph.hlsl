// Records go through nodes of every launch.
// RUN: sim() { weft sim -T lib_6_8 -fspv-target-env=vulkan1.3 %s "$@"; }
// RUN: for flags in -O3 '-O0 --wave=2'; do \
// RUN:   sim $flags --function=Split --set job=1,3,0.5,0,0,1,10,0 --set Sums=0*8 \
// RUN:     --expect Sums=8,8,4,2,8,3,16,0 --expect Done=6,0.5,2,10 \
// RUN:     --expect Odd=1,5,9,1 --expect Weights=0.5,1.5,2.5,3.5,10,11,12,13 || exit; done
// RUN: sim --function=Halve --set span=0,5 --expect Leaves=0,1,2,3,4 --expect Levels=1,1,1,0,0

// RUN: for mode in 0 1 2 3 4 5 6; do sim --function=Careless --set order=$mode; test $? = 1 || exit; \
// RUN:   done 2>&1 | FileCheck %s
// RUN: not weft run -T lib_6_8 -fspv-target-env=vulkan1.3 %s --function=Split 2>&1 | grep 'only `weft sim` runs'

RWStructuredBuffer<uint> Sums;
RWStructuredBuffer<float> Weights;

struct Size {
  bool is_urgent;
  uint grid : SV_DispatchGrid;
};
struct [NodeTrackRWInputSharing] Job {
  Size size;
  float base;
  uint finished;
};
struct Item {
  int2x3 cells;
  float weight;
};
struct Number {
  uint value;
};
struct Report {
  uint finished;
  float base;
};

void Send(ThreadNodeOutputRecords<Number> records, uint count, uint value) {
  if (count != 0) records.Get().value = value;
  records.OutputComplete();
}

[Shader("node")] [NodeMaxDispatchGrid(4, 1, 1)] [NumThreads(4, 1, 1)]
void Split(globallycoherent RWDispatchNodeInputRecord<Job> job, uint i : SV_GroupIndex,
           uint group : SV_GroupID, uint thread : SV_DispatchThreadID,
           [MaxRecords(8)] [NodeID("Collect", 2)] NodeOutput<Item> items,
           [MaxRecordsSharedWith(items)] [NodeArraySize(4)] [AllowSparseNodes] NodeOutputArray<Number> Bin,
           [MaxRecords(4)] EmptyNodeOutput Tick, NodeOutput<Report> Done) {
  // Each thread fills another's record.
  GroupNodeOutputRecords<Item> all = items.GetGroupNodeOutputRecords(group == 0 ? 4 : 0);
  if (group == 0) {
    all[3 - i].weight = job.Get().base + 3 - i;
    all[3 - i].cells = int2x3(0, 0, 0, 0, 0, job.Get().size.is_urgent ? 3 - i : 7 - i);
  }
  all.OutputComplete();
  Send(Bin[i].GetThreadNodeOutputRecords(Bin[i].IsValid()), Bin[i].IsValid(), thread);
  Tick.ThreadIncrementOutputCount(1);

  if (i == 0) job.Get().finished += 2;
  Barrier(job, DEVICE_SCOPE | GROUP_SYNC);
  const bool is_last = job.FinishedCrossGroupSharing();
  GroupNodeOutputRecords<Report> report = Done.GetGroupNodeOutputRecords(is_last);
  if (is_last) {
    report.Get().finished = job.Get().finished;
    report.Get().base = job.Get().base;
  }
  report.OutputComplete();
}

// Eight records come as 3, 3 and 2.
[Shader("node")] [NodeLaunch("coalescing")] [NodeID("Collect", 2)] [NumThreads(4, 1, 1)]
void Gather([MaxRecords(3)] GroupNodeInputRecords<Item> inputs, uint i : SV_GroupIndex) {
  if (i < inputs.Count()) Weights[inputs.Get(i).cells[1][2]] = inputs[i].weight;
  if (i != 0) return;
  InterlockedAdd(Sums[0], inputs.Count());
  InterlockedAdd(Sums[5], 1);
  Sums[3] = inputs.Count();
}

[Shader("node")] [NodeLaunch("thread")] [NodeShareInputOf("Collect", 2)]
void Watch(ThreadNodeInputRecord<Item> unread) { InterlockedAdd(Sums[1], 1); }

[Shader("node")] [NodeLaunch("thread")] [NodeID("Bin", 1)]
void Second(ThreadNodeInputRecord<Number> number, NodeOutput<Number> Odd) {
  InterlockedAdd(Sums[2], 1);
  Send(Odd.GetThreadNodeOutputRecords(1), 1, number.Get().value);
}

[Shader("node")] [NodeDispatchGrid(1, 2, 1)] [NodeID("Bin", 3)] [NumThreads(1, 1, 1)]
void Fourth(DispatchNodeInputRecord<Number> number) { InterlockedAdd(Sums[4], 1); }

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void Tick([MaxRecords(5)] EmptyNodeInput ticks) { InterlockedAdd(Sums[6], ticks.Count()); }

struct Span {
  uint first, count;
};
RWStructuredBuffer<uint> Leaves, Levels;

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(3)]
void Halve(ThreadNodeInputRecord<Span> span, [MaxRecords(2)] [NodeID("Halve")] NodeOutput<Span> halves) {
  const Span whole = span.Get();
  ThreadNodeOutputRecords<Span> parts = halves.GetThreadNodeOutputRecords(whole.count > 1 ? 2 : 0);
  if (whole.count > 1) {
    const Span low = {whole.first, whole.count / 2};
    const Span high = {low.first + low.count, whole.count - low.count};
    parts[0] = low;
    parts[1] = high;
  } else {
    Leaves[whole.first] = whole.first;
    Levels[whole.first] = GetRemainingRecursionLevels();
  }
  parts.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(1)]
void Careless(ThreadNodeInputRecord<Number> order, [NodeID("Careless")] NodeOutput<Number> again,
              [NodeArraySize(4)] [AllowSparseNodes] NodeOutputArray<Number> Bin,
              NodeOutput<Job> Split) {
  const uint mode = order.Get().value;
  // CHECK: :[[@LINE+1]]:{{.*}} error: thread 0 gets records for node 'Bin[1]', and OutputComplete is never called
  if (mode == 0) Bin[1].GetThreadNodeOutputRecords(1).Get().value = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} error: thread 0 gets records for node 'Bin[2]', which the graph lacks
  if (mode == 1) Send(Bin[2].GetThreadNodeOutputRecords(1), 1, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} error: thread 0 brings its workgroup to 2 records, but MaxRecords is 1
  if (mode == 2) Send(Bin[3].GetThreadNodeOutputRecords(2), 1, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} error: thread 0 gets records for node 'Careless', beyond its NodeMaxRecursionDepth
  if (mode == 3) Send(again.GetThreadNodeOutputRecords(1), 1, mode);
  // CHECK: error: thread 0 branches on an undefined value
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value comes from here
  if (mode == 4) again.GetThreadNodeOutputRecords(1).OutputComplete();
  // CHECK: error: a record for node 'Split' has no value in its SV_DispatchGrid
  // CHECK: error: a record asks node 'Split' for 6 workgroups along x, but its NodeMaxDispatchGrid is 4
  if (mode >= 5) {
    ThreadNodeOutputRecords<Job> job = Split.GetThreadNodeOutputRecords(1);
    if (mode == 6) job.Get().size.grid = mode;
    job.OutputComplete();
  }
}
