// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL1.2

// KERNEL: to_integers --set x=2.5,-2.5,3.5,-0.25 --expect out=2,-2,3,0,2,-2,4,0,3,-2,4,0,2,-3,3,-1
kernel void to_integers(global const float4* x, global int4* out) {
  out[0] = convert_int4(*x);
  out[1] = convert_int4_rte(*x);
  out[2] = convert_int4_rtp(*x);
  out[3] = convert_int4_rtn(*x);
}

// KERNEL: saturated --set x=3e9,-3e9,nan,254.5 --set n=300,-300,-1,100 \
//   --expect out=2147483647,-2147483648,0,254,255,0,0,255,3000000000,0,0,254,127,-128,-1,100,255,0,0,100,127,127,127,100
kernel void saturated(global const float4* x, global const int4* n, global int4* out) {
  out[0] = convert_int4_sat(*x);
  out[1] = convert_int4(convert_uchar4_sat_rtp(*x));
  out[2] = as_int4(convert_uint4_sat(*x));
  out[3] = convert_int4(convert_char4_sat(*n));
  out[4] = convert_int4(convert_uchar4_sat(*n));
  out[5] = convert_int4(convert_char4_sat(as_uint4(*n)));
}

// 16777219 lies halfway between two floats.
// KERNEL: to_floats --set n=16777219,-16777219 --set d=0.1 --tolerance=0 \
//   --expect out=16777220,-16777220,16777218,-16777218,16777220,-16777218,16777218,-16777220,0x3DCCCCCC,0x3DCCCCCD,0x4F7EFFFF,0x4F7F0000
kernel void to_floats(global const int2* n, global const double* d, global float2* out) {
  out[0] = convert_float2(*n);
  out[1] = convert_float2_rtz(*n);
  out[2] = convert_float2_rtp(*n);
  out[3] = convert_float2_rtn(*n);
  out[4] = (float2)(convert_float_rtz(*d), convert_float_rtp(*d));
  out[5] = (float2)(convert_float_rtn((uint)n->y), convert_float_rtp((uint)n->y));
}

// KERNEL: vectors --set in=0..11 --set shared=0*8 --set out=0*11 --expect out=0,0,0,3,4,5,11,10,9,8,0
kernel void vectors(constant ushort* in, local ushort* shared, global ushort* out) {
  vstore3(vload3(1, in), 1, out);
  ushort own[5];
  vstore4(vload4(2, in).wzyx, 0, own + 1);
  vstore2(vload2(0, own + 1), 1, shared);
  vstore2(vload2(1, own + 1), 2, shared);
  vstore4(vload4(0, shared + 2), 1, out + 2);
}

// An aligned vector of three takes the room of four.
// KERNEL: load_halves --set in=0.5,1,1.5,2,2.5,3,3.5,4 --expect out=1,2,2.5,3,2.5,3,3.5,1.5,2
kernel void load_halves(global const half* in, global float* out) {
  out[0] = vload_half(1, in);
  vstore3(vload_half3(1, in), 0, out + 1);
  vstore3(vloada_half3(1, in), 0, out + 4);
  vstore2(vload_half2(1, in), 0, out + 7);
}

// 0.1 lies between the halves 0x2E66 and 0x2E67.
// KERNEL: store_halves --set x=0.1 --set out=0*12 \
//   --expect out=0x2E66,0x2E67,0x2E66,0xAE67,0x7BFF,0x7C00,0x2E66,0,0x2E67,0xAE66,0x3C00,0
kernel void store_halves(float x, global half* out) {
  vstore_half(x, 0, out);
  vstore_half_rtp(x, 1, out);
  vstore_half2_rtn((float2)(x, -x), 1, out);
  vstore_half_rtz(x * 1e6f, 4, out);
  vstore_half_rte(x * 1e6f, 5, out);
  vstore_half((double)x, 6, out);
  vstorea_half3_rtp((float3)(x, -x, 1), 2, out);
}

#ifdef SIMULATED
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// SIMULATED: halves --set x=1.5,2048,1 --expect x=3.75,2048,2050
kernel void halves(global half* x) {
  x[0] = fma(x[0], x[0], x[0]);
  x[2] = convert_half_rtp((float)x[1] + (float)x[2]);
  x[1] += (half)1;
}

#endif
