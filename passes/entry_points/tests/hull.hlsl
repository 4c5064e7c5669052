// The first invocation runs the patch constant function, once all control points are written.
// RUN: weft -T hs_6_0 %s | FileCheck %s

// CHECK-DAG: OpExecutionMode %main Isolines
// CHECK-DAG: OpExecutionMode %main SpacingFractionalOdd
// CHECK-DAG: OpExecutionMode %main OutputVertices 2
// CHECK-DAG: OpDecorate [[OUTER:%.+]] BuiltIn TessLevelOuter
// CHECK-DAG: OpDecorate %out_var_AVERAGE Patch
// CHECK-DAG: OpDecorate %out_var_AVERAGE Location 0
// CHECK-DAG: OpDecorate %out_var_HEIGHT Location 1
// CHECK: OpAccessChain %_ptr_Output_float %out_var_HEIGHT %{{[0-9]+}}
// CHECK: OpControlBarrier
// CHECK: OpIEqual
// CHECK: OpBranchConditional
// CHECK: OpAccessChain %_ptr_Output_float %out_var_HEIGHT %uint_1
// CHECK: [[SECOND:%.+]] = OpAccessChain %_ptr_Output_float [[OUTER]] %uint_1
// CHECK: OpStore [[SECOND]] %float_8

struct Point {
  float height : HEIGHT;
};

void Patch(OutputPatch<Point, 2> points, out float density : SV_TessFactor0,
           out float detail : SV_TessFactor1, out float average : AVERAGE) {
  density = 1;
  detail = 8;
  average = (points[0].height + points[1].height) / 2;
}

[domain("isoline")]
[partitioning("fractional_odd")]
[outputtopology("line")]
[outputcontrolpoints(2)]
[patchconstantfunc("Patch")]
Point main(InputPatch<Point, 4> points) { return points[3]; }
