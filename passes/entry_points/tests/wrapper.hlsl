// The wrapper initializes statics, reads inputs, calls the user's function and writes outputs.
// RUN: weft opt -T vs_6_0 -p entry-points %s | FileCheck %s

// CHECK: define internal {{.*}} @src.main(
// CHECK: define void @main()
// CHECK: call void @weft.initialize_statics()
// CHECK: [[NUMBER:%.+]] = load i32, ptr @in.var.FLAG
// CHECK: [[FLAG:%.+]] = icmp ne i32 [[NUMBER]], 0
// CHECK: [[RESULT:%.+]] = call <4 x float> @src.main(i1 [[FLAG]], ptr [[SIZE:%.+]])
// CHECK: store <4 x float> [[RESULT]], ptr @out.var.SV_Position
// CHECK: [[VALUE:%.+]] = load float, ptr [[SIZE]]
// CHECK: store float [[VALUE]], ptr @out.var.SIZE

float scale;
static float twice = scale * 2;

float4 main(bool flag : FLAG, out float size : SIZE) : SV_Position {
  size = twice;
  return flag;
}
