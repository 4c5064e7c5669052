// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL1.2

// KERNEL: with_sign --set x=-100,90,3 --expect out=100,190,-5,-48,-128,-128,-128,-36,-33,3,-100,6,4,-28
kernel void with_sign(global const char* x, global int* out) {
  char a = x[0], b = x[1], c = x[2];
  *out++ = abs(a);
  *out++ = abs_diff(a, b);
  *out++ = hadd(a, b);
  *out++ = rhadd(a, c);
  *out++ = add_sat(a, a);
  *out++ = sub_sat(a, b);
  *out++ = mad_sat(a, c, b);
  *out++ = mul_hi(a, b);
  *out++ = mad_hi(a, b, c);
  *out++ = clamp(a, c, b);
  *out++ = min(a, b);
  *out++ = clz(c);
  *out++ = popcount(a);
  *out++ = rotate(a, c);
}

// KERNEL: without_sign --set x=156,90,3 --expect out=156,66,123,80,255,0,255,54,57,90,90,40026
kernel void without_sign(global const uchar* x, global int* out) {
  uchar a = x[0], b = x[1], c = x[2];
  *out++ = abs(a);
  *out++ = abs_diff(b, a);
  *out++ = hadd(a, b);
  *out++ = rhadd(a, c);
  *out++ = add_sat(a, a);
  *out++ = sub_sat(b, a);
  *out++ = mad_sat(a, c, b);
  *out++ = mul_hi(a, b);
  *out++ = mad_hi(a, b, c);
  *out++ = clamp(a, c, b);
  *out++ = min(a, b);
  *out++ = upsample(a, b);
}

// KERNEL: wide --set x=0xFFFFFFFFFFFFFFFF,2 --expect out=1,-1,0xFFFFFFFFFFFFFFFF,0x8000000000000000,-4294967294,-2,0
kernel void wide(global const ulong* x, global ulong* out) {
  out[0] = mul_hi(x[0], x[1]);
  out[1] = mul_hi((long)x[0], (long)x[1]);
  out[2] = mad_sat(x[0], x[0], x[1]);
  out[3] = hadd(x[0], x[1]);
  out[4] = upsample((int)x[0], (uint)x[1]);
  out[5] = mul24((int)x[0], (int)x[1]);
  out[6] = mad24((int)x[0], (int)x[1], 2);
}

// A vector chooses by the top bit, and a scalar by any.
// KERNEL: choices --set v=1..8,1,-1,0,-2,7,0,13,2 --expect out=1,6,3,8,4,1,2,3,8,1,6,3,5,1,5,4
kernel void choices(global const int4* v, global int4* out) {
  out[0] = select(v[0], v[1], v[2]);
  out[1] = shuffle(v[0], as_uint4(v[3]));
  out[2] = shuffle2(v[0], v[1], as_uint4(v[3]));
  out[3] = (int4)(select(v[0].x, v[1].x, v[2].x), select(v[0].x, v[1].x, v[2].z),
                  bitselect(v[0].x, v[1].y, 4), max(v[0], 2).w);
}

// KERNEL: sixteen --set v=0..15 --expect out=1,5,9,13,17,21,25,29
kernel void sixteen(global const uchar16* v, global short8* out) {
  *out = convert_short8(v->even) + convert_short8(v->odd);
}

// LLVM's optimizer reads these as vectors of 6 and of 32 components.
// KERNEL: narrow_parts --set three=1,0x500000006,3 --set eight=0,1,0x302,3..7 --set i=1 --expect out=6,2,12
kernel void narrow_parts(global const long3* three, global const int8* eight, int i, global int* out) {
  long3 a = *three * i;
  int8 b = *eight * i;
  out[0] = (int)a.y;
  out[1] = (uchar)b.s2;
  out[2] = (uchar)b.s5 + (short)b.s7;
}
