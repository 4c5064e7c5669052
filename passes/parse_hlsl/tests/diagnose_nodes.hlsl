// Work graphs and hit objects.
// RUN: %S/Inputs/verify.py %s

struct Plain { uint value; };
struct [NodeTrackRWInputSharing] Tracked { uint value; };

//--- -T lib_6_8
struct Signed { int2 grid : SV_DispatchGrid; };
// error: 'SV_DispatchGrid' is up to three unsigned integers of 16 or 32 bits, not 'int2'
struct First { uint grid : SV_DispatchGrid; };
struct Second : First { uint other : SV_DispatchGrid; };
// error: a record has only one 'SV_DispatchGrid'
struct Nothing {};
[Shader("node")] [NodeMaxDispatchGrid(4, 1, 1)] [numthreads(1, 1, 1)]
void Grids(DispatchNodeInputRecord<Signed> input, NodeOutput<Second> output, NodeOutput<Nothing> none) {}
// error: the record 'Nothing' is empty

[Shader("node")] [NodeLaunch("coalescing")] [numthreads(4, 1, 1)]
void Grouped(uint t : SV_GroupIndex, uint3 group : SV_GroupID) {}
// error: a 'coalescing' node has no 'SV_GroupID'
[Shader("node")] [NodeLaunch("thread")]
void Alone(ThreadNodeInputRecord<Tracked> input) {}
// error: a record with [NodeTrackRWInputSharing] comes in as an 'RWDispatchNodeInputRecord'

//--- -T lib_6_8
[Shader("node")] [NodeDispatchGrid(65536, 1, 1)] [numthreads(1, 1, 1)] void Wide() {}
// warning: a grid has at most 65,535 groups on a side [-Wdxc-compat]
[Shader("node")] [NodeDispatchGrid(4096, 4096, 1)] [numthreads(1, 1, 1)] void Large() {}
// warning: a grid has at most 16,777,215 groups [-Wdxc-compat]
[Shader("node")] [NodeMaxDispatchGrid(4, 1, 1)] [numthreads(1, 1, 1)] void Unsized() {}
// warning: [NodeMaxDispatchGrid] needs an input record with an 'SV_DispatchGrid' [-Wdxc-compat]
[Shader("node")] [NodeLaunch("thread")]
void Limits([MaxRecords(2)] ThreadNodeInputRecord<Plain> input,
// warning: 'maxrecords' is only for an output, or the input of a coalescing node [-Wdxc-compat]
            [NodeArraySize(2)] NodeOutput<Plain> output) {}
// warning: 'nodearraysize' is only for an array of outputs [-Wdxc-compat]

//--- -T lib_6_8
[shader("miss")] void Old(inout Plain payload) { dx::HitObject::MakeNop(); }
// warning: 'dx::HitObject::MakeNop' needs shader model 6.9 [-Whlsl-availability]

//--- -T lib_6_9
[shader("callable")] void Callee(inout Plain data) { dx::HitObject::MakeNop(); }
// error: 'dx::HitObject::MakeNop' is not for a callable shader

//--- -T lib_6_9
StructuredBuffer<dx::HitObject> Hits;
// error: 'StructuredBuffer' holds data, and 'dx::HitObject' has an object that only its thread can use
groupshared dx::HitObject Shared;
// error: 'Shared' is shared, and has an object that only its thread can use
