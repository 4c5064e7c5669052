// RUN: weft -T cs_6_0 %s | FileCheck %s --check-prefix=NONE --implicit-check-not=OpLine --implicit-check-not=OpString
// RUN: weft -T cs_6_0 -Zi %s > %t
// RUN: grep -v '^// ' %t | FileCheck %s --check-prefix=LINES
// RUN: weft -T cs_6_0 -fspv-debug=vulkan-with-source %s > %t
// RUN: grep -v '^// ' %t | FileCheck %s
// RUN: weft sim -T cs_6_0 -fspv-debug=vulkan-with-source %s --set Out=3,0 --set Scale=2 --expect Out=3,18
// RUN: weft sim -T cs_6_0 -fspv-debug=vulkan-with-source -O0 %s --set Out=3,0 --set Scale=2 --expect Out=3,18

// NONE: OpSource HLSL 600{{$}}
// LINES: [[FILE:%.+]] = OpString "{{.*}}debug_info.hlsl"
// LINES: OpSource HLSL 600 [[FILE]] "

struct Pair {
  float first;
  float2x2 second;
};

RWStructuredBuffer<float> Out;
float Scale;

float Square(float side) {
  // LINES: OpLine [[FILE]] [[#@LINE+1]]
  return side * side;
}

[numthreads(1, 1, 1)]
void main() {
  Pair pair;
  pair.first = Out[0];
  {
    const float area = Square(pair.first);
    Out[1] = area * Scale;
  }
}

// CHECK-DAG: [[SQUARE_NAME:%.+]] = OpString "Square"
// CHECK-DAG: [[SIDE_NAME:%.+]] = OpString "side"
// CHECK-DAG: [[AREA_NAME:%.+]] = OpString "area"
// CHECK-DAG: [[PAIR_NAME:%.+]] = OpString "pair"
// CHECK-DAG: DebugTypeMatrix
// CHECK-DAG: DebugGlobalVariable
// CHECK-DAG: DebugEntryPoint
// CHECK-DAG: [[SQUARE:%.+]] = OpExtInst %void %1 DebugFunction [[SQUARE_NAME]]
// CHECK-DAG: [[PAIR:%.+]] = OpExtInst %void %1 DebugLocalVariable [[PAIR_NAME]]
// CHECK-DAG: [[SIDE:%.+]] = OpExtInst %void %1 DebugLocalVariable [[SIDE_NAME]] {{.*}} [[SQUARE]] %uint_4 %uint_1
// CHECK-DAG: [[AREA:%.+]] = OpExtInst %void %1 DebugLocalVariable [[AREA_NAME]] {{.*}} [[BLOCK:%[0-9]+]] %uint_4
// CHECK-DAG: [[BLOCK]] = OpExtInst %void %1 DebugLexicalBlock

// CHECK: DebugFunctionDefinition
// CHECK: [[FIRST:%.+]] = OpLoad %float
// CHECK: DebugValue [[PAIR]] [[FIRST]] {{%.+}} %uint_0
// CHECK: DebugScope [[SQUARE]] {{%.+}}
// CHECK: DebugValue [[SIDE]] [[FIRST]]
// CHECK: [[PRODUCT:%.+]] = OpFMul %float [[FIRST]] [[FIRST]]
// CHECK: DebugValue [[AREA]] [[PRODUCT]]
