// Any function runs, with no profile or with the shader's, and its parameters have their names.
// RUN: weft sim %s --function=Distance --wave=2 --set a=3,-1 --set arg1=5,-9 --expects=2,8
// RUN: weft sim %s -T cs_6_0 --function=Negated --set a=7 | grep -x 'return = -7'
// RUN: weft sim %s --function=Split --set value=2.75 --set count=4 --expect whole=2 --expect count=5
// RUN: weft sim %s --function=Sum --wave=4 --set x=1..4 --expects=10*4
// RUN: weft sim %s --function=shapes::Area --set box=2,3 --expects=6
// RUN: weft sim %s --function=Scaled --set Scale=3 --set In=5,6 --set i=1 --expects=24
// RUN: weft sim %s --set Out=0,0 --expect Out=1,0 2>&1 | count 0
// RUN: weft sim %s --function=Other --expect Out=9
// RUN: weft sim %s --function=Shade --pixels=2x1 --expect SV_Target=0.5,1.5

// RUN: not weft sim %s --function=Distanse 2>&1 | grep "'Distanse' is not defined.*; did you mean 'Distance'"
// RUN: not weft sim %s --function=Twice 2>&1 | grep "'Twice' is overloaded"

// RUN: weft %s -T lib_6_3 --export Distance | FileCheck %s
// CHECK: LinkageAttributes "Distance" Export

StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;
uint Scale;
static uint doubled = 2 * Scale;

struct Box { float2 size; };

namespace shapes {
float Area(Box box) { return box.size.x * box.size.y; }
}

int Distance(int a, int b) { return abs(a - b); }
int Negated(int a) { return -a; }
uint Sum(uint x) { return WaveActiveSum(x); }
uint Scaled(uint i) { return In[i] * Scale + doubled; }
int Twice(int x) { return 2 * x; }
float Twice(float x) { return 2 * x; }

void Split(float value, out float whole, inout uint count) {
  whole = floor(value);
  ++count;
}

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = Distance(i, 1); }

[numthreads(1, 1, 1)]
void Other() { Out[0] = 9; }

float Shade(float4 position : SV_Position) : SV_Target { return position.x; }
