// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL3.0

#ifdef SIMULATED

// SIMULATED: bit_fields --set x=0xA5 --expect out=0xA5000000,-6,10,0xF5
kernel void bit_fields(uint x, global uint* out) {
  out[0] = bit_reverse(x);
  out[1] = bitfield_extract_signed(x, 4, 4);
  out[2] = bitfield_extract_unsigned(x, 4, 4);
  out[3] = bitfield_insert(x, 0xFFu, 4, 4);
}

// The bytes are 255, 2, 0, 0 and 254, 3, 0, 0.
// SIMULATED: dots --set a=0x02FF --set b=0x03FE --expect out=64776,8,-504,-248,-504,2147483647
kernel void dots(uint a, uint b, global int* out) {
  out[0] = dot(as_uchar4(a), as_uchar4(b));
  out[1] = dot(as_char4(a), as_char4(b));
  out[2] = dot(as_uchar4(a), as_char4(b));
  out[3] = dot(as_char4(a), as_uchar4(b));
  out[4] = dot_4x8packed_us_int(a, b);
  out[5] = dot_acc_sat_4x8packed_ss_int(a, b, 2147483640);
}

#endif

// KERNEL: float_atomics --groups=4 --set x=0,10,0 --expect x=3,7,1.5
kernel void float_atomics(global atomic_float* x) {
  float mine = get_global_id(0) * 0.5f;
  atomic_fetch_add(x, mine);
  atomic_fetch_sub_explicit(x + 1, mine, memory_order_relaxed, memory_scope_device);
  atomic_fetch_max(x + 2, mine);
}
