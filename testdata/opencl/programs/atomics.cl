// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// KERNEL: histogram --groups=2 --set in=0,1,1,3,3,3,1,3 --set bins=0*4 --expect bins=1,3,0,4
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void histogram(global const uint* in, global uint* bins) {
  local uint counts[4];
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[in[get_global_id(0)]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

// KERNEL: relaxed --groups=4 --set s=0,0,10,10,255,0,0 --set u=5,5 --set wide=0xFFFFFFFF,0 \
//   --expect s=-2,1,12,6,240,15,-2 --expect u=0,-1 --expect wide=0x100000003,-2
kernel void relaxed(global int* s, global uint* u, global long* wide) {
  int i = get_global_id(0), x = i - 2;
  atomic_min(s, x);
  atomic_max(s + 1, x);
  atomic_sub(s + 2, x);
  atomic_dec(s + 3);
  atomic_and(s + 4, ~(1 << i));
  atomic_or(s + 5, 1 << i);
  atomic_xor(s + 6, x == -1 ? 1 : x);
  atomic_min(u, (uint)x);
  atomic_max(u + 1, (uint)x);
  atom_inc(wide);
  atom_min(wide + 1, (long)x);
}

// KERNEL: exchanges --set n=5 --set x=1.5 --expect out=5,7,7,3 --expect n=9 --expect x=2.5
kernel void exchanges(global int* n, global float* x, global int* out) {
  out[0] = atomic_cmpxchg(n, 5, 7);
  out[1] = atomic_cmpxchg(n, 5, 8);
  out[2] = atomic_xchg(n, 9);
  out[3] = 2 * atomic_xchg(x, 2.5f);
}

// KERNEL: ordered --groups=4 --set s=0,0,10,0 --set u=5 --expect s=-2,-2,12,15 --expect u=-1
kernel void ordered(global atomic_int* s, global atomic_uint* u) {
  int i = get_global_id(0), x = i - 2;
  atomic_fetch_add(s, x);
  atomic_fetch_min_explicit(s + 1, x, memory_order_relaxed);
  atomic_fetch_sub_explicit(s + 2, x, memory_order_acq_rel, memory_scope_work_group);
  atomic_fetch_or_explicit(s + 3, 1 << i, memory_order_release, memory_scope_device);
  atomic_fetch_max(u, (uint)x);
}

// KERNEL: compare --groups=4 --set product=1 --expect product=120
kernel void compare(global atomic_float* product) {
  float seen = 0;
  while (!atomic_compare_exchange_weak(product, &seen, seen * (get_global_id(0) + 2))) {
  }
}

// An order need not be a constant.
// KERNEL: cells --set order=5 --expect out=3,4,0,6,1,8,0,1,0
kernel void cells(global int* out, int order) {
  local atomic_int cell;
  local atomic_flag flag;
  atomic_init(&cell, 3);
  out[0] = atomic_load(&cell);
  atomic_store_explicit(&cell, 4, memory_order_release, memory_scope_work_group);
  out[1] = atomic_exchange_explicit(&cell, 6, (memory_order)order);
  int expected = 5;
  out[2] = atomic_compare_exchange_strong(&cell, &expected, 7);
  out[3] = expected;
  out[4] = atomic_compare_exchange_strong_explicit(&cell, &expected, 8, memory_order_acq_rel,
                                                   memory_order_acquire, memory_scope_work_group);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  out[5] = atomic_load_explicit(&cell, memory_order_acquire);
  atomic_flag_clear(&flag);
  out[6] = atomic_flag_test_and_set(&flag);
  out[7] = atomic_flag_test_and_set_explicit(&flag, memory_order_acquire);
  atomic_flag_clear_explicit(&flag, memory_order_release, memory_scope_work_group);
  out[8] = atomic_flag_test_and_set(&flag);
}

// A release and an acquire order what lies around them, so this is no race.
// KERNEL: last_one_sums --groups=3 --set done=0 --expect parts=1,2,3,6
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void last_one_sums(global int* parts, global atomic_int* done) {
  parts[get_group_id(0)] = get_group_id(0) + 1;
  if (atomic_fetch_add_explicit(done, 1, memory_order_acq_rel) == 2) {
    parts[3] = parts[0] + parts[1] + parts[2];
  }
}

// Each thread pushes its number on a list, whose links are the expected values.
// KERNEL: push --groups=3 --set head=-1 --set next=-1*3 --expect out=3,3
kernel void push(global atomic_int* head, global int* next, global int* out) {
  int i = get_global_id(0);
  while (!atomic_compare_exchange_weak(head, next + i, i)) {
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (i != 0) return;
  out[0] = out[1] = 0;
  for (int at = atomic_load(head); at != -1; at = next[at]) {
    out[0] += 1;
    out[1] += at;
  }
}
