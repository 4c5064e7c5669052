// RUN: clang --target=spirv64 -cl-std=CL1.2 -O1 -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll | FileCheck %s --implicit-check-not=Shader --implicit-check-not='Import{{$}}'
// RUN: weft %t.ll -Fo %t.spv
// RUN: weft sim %t.spv --function=relations --set arg0=1 --set arg1=2 --expects=242
// RUN: weft sim %t.spv --function=relations --set arg0=2 --set arg1=2 --expects=169
// RUN: weft sim %t.spv --function=relations --set arg0=nan --set arg1=2 --expects=258
// RUN: weft sim %t.spv --function=vector_relation --set arg0=2 --expects=-1
// RUN: weft sim %t.spv --function=reversed --set arg0=0x12345678 --expects=0x1e6a2c48
// RUN: weft sim %t.spv --function=reversed_byte --set arg0=0x13 --expects=0xc8
// RUN: weft sim %t.spv --function=to_byte --set arg0=2.5 --expects=2
// RUN: weft sim %t.spv --function=to_byte --set arg0=3.5 --expects=4
// RUN: weft sim %t.spv --function=to_byte --set arg0=255.5 --expects=255
// RUN: weft sim %t.spv --function=to_byte --set arg0=-4 --expects=0
// RUN: weft sim %t.spv --function=rounded_down --set arg0=-2.25 --expects=-3
// RUN: weft sim %t.spv --function=rounded_down --set arg0=3e9 --expects=2147483647
// RUN: weft sim %t.spv --function=rounded_down --set arg0=nan --expects=0
// RUN: weft sim %t.spv --function=narrowed --set arg0=-200 --expects=-128
// RUN: weft sim %t.spv --function=narrowed --set arg0=200 --expects=127
// RUN: weft sim %t.spv --function=narrowed --set arg0=-5 --expects=-5
// RUN: weft sim %t.spv --function=made_signed --set arg0=0x80000000 --expects=2147483647
// RUN: weft sim %t.spv --function=made_unsigned --set arg0=-1 --expects=0

// CHECK: OpCapability Kernel
// CHECK: OpExtInst %v2float {{.*}} sincos
// CHECK: OpExtInst %float {{.*}} fract
// CHECK: OpExtInst %float {{.*}} modf
// CHECK: OpExtInst %v2float {{.*}} frexp
// CHECK: OpExtInst %float {{.*}} lgamma_r
// CHECK: OpExtInst %float {{.*}} remquo

int relations(float a, float b) {
  return isequal(a, b) | isnotequal(a, b) << 1 | isgreater(a, b) << 2 | isgreaterequal(a, b) << 3 |
         isless(a, b) << 4 | islessequal(a, b) << 5 | islessgreater(a, b) << 6 |
         isordered(a, b) << 7 | isunordered(a, b) << 8;
}

int vector_relation(float a) { return isless((float2)(a), (float2)(1, 3)).y; }

uint reversed(uint x) { return __builtin_bitreverse32(x); }
uint reversed_byte(uint x) { return __builtin_bitreverse8(x); }

uint to_byte(float x) { return convert_uchar2_sat_rte((float2)(x)).y; }
int rounded_down(float x) { return convert_int_sat_rtn(x); }
int narrowed(int x) { return convert_char_sat(x); }
int made_signed(uint x) { return convert_int_sat(x); }
uint made_unsigned(int x) { return convert_uint_sat(x); }

void two_results(global float2* v, global float* x, local int2* pair, global int* n) {
  v[0] = sincos(v[1], v + 2);
  x[0] = fract(x[1], x + 2);
  x[3] = modf(x[4], x + 5);
  v[3] = frexp(v[4], pair);
  x[6] = lgamma_r(x[7], n);
  x[8] = remquo(x[9], x[10], n + 1);
}
