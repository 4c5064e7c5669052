// What is computed in minimum precision is marked, with a type of its own sign, and nothing else is.
//
// RUN: weft -T cs_6_0 %s | FileCheck %s --implicit-check-not=RelaxedPrecision
// RUN: weft sim -T cs_6_0 %s --set In=3,5 --set Far=2 --set Image=1:0 --expect Out=-2,3,4,8

StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;
RWTexture1D<min16float> Image;
float Far;

// CHECK: OpDecorate %Image RelaxedPrecision
// CHECK: OpDecorate [[DIFFERENCE:%.+]] RelaxedPrecision
// CHECK: OpDecorate [[LEAST:%.+]] RelaxedPrecision
// CHECK: OpDecorate [[SUM:%.+]] RelaxedPrecision
[numthreads(1, 1, 1)]
void main() {
  const min16int a = (min16int)In[0], b = (min16int)In[1];
  // CHECK: [[DIFFERENCE]] = OpISub %int
  Out[0] = a - b;
  // CHECK: [[LEAST]] = OpExtInst %int {{%.+}} SMin
  Out[1] = min(a, b);
  // The product is only converted, whichever way it goes on.
  Image[0] = true ? (min16float)(Far * Far) : (min16float)0;
  Out[2] = Far * Far;
  // CHECK: [[SUM]] = OpIAdd %uint
  min16uint sum = (min16uint)a;
  sum += (min16uint)b;
  Out[3] = sum;
}
