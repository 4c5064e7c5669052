// RUN: weft -T gs_6_0 --stop-after=lower-stage-io %s | FileCheck %s

// CHECK-NOT: @stream =
// CHECK: define void @main()
// CHECK: store float 2.0{{.*}}, ptr @out.var.SIZE
// CHECK: store i32 1, ptr @out.var.ON
// CHECK-NEXT: @spirv.OpEmitVertex
// CHECK-NEXT: @spirv.OpEndPrimitive

struct Vertex {
  float size : SIZE;
  bool on : ON;
};

[maxvertexcount(1)]
void main(point Vertex input[1], inout PointStream<Vertex> stream) {
  Vertex vertex = {2, true};
  stream.Append(vertex);
  stream.RestartStrip();
}
