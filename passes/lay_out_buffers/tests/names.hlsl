// Types have the names that engines know from DXC's modules.
//
// RUN: weft -T cs_6_0 %s | FileCheck %s --implicit-check-not=unnamed

namespace world {
template <typename T> struct Cell { T value; struct { int tag; } extra; };
}
struct Draw { uint first; };

// CHECK-DAG: OpName {{%.+}} "type.StructuredBuffer.Cell"
// CHECK-DAG: OpName {{%.+}} "Cell"
// CHECK-DAG: OpName {{%.+}} "type.StructuredBuffer.v3uint"
// CHECK-DAG: OpName {{%.+}} "type.ConsumeStructuredBuffer.half"
// CHECK-DAG: OpMemberName %type_ACSBuffer_counter 0 "counter"
// CHECK-DAG: OpName {{%.+}} "type.ConstantBuffer.Draw"
// CHECK-DAG: OpName {{%.+}} "type.PushConstant.Draw"
// CHECK-DAG: OpName {{%.+}} "type.2d.image.array"
StructuredBuffer<world::Cell<float> > Cells;
StructuredBuffer<uint3> Triangles;
ConsumeStructuredBuffer<half> Work;
ConstantBuffer<Draw> Bound;
[[vk::push_constant]] Draw Pushed;
RWTexture2DArray<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[Triangles[Bound.first]] = Cells[Pushed.first].value + Work.Consume(); }
