// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL2.0 -cl-no-stdinc -include opencl-c.h

// KERNEL: reductions --groups=4 --set in=3,-1,4,-2 --expect out=4,-2,4,3,-1,1,0,4
// SIMULATED: reductions --groups=4 --wave=3 --set in=3,-1,4,-2 --expect out=4,-2,4,3,-1,1,0,4
kernel void reductions(global const int* in, global int* out) {
  int x = in[get_local_id(0)];
  int all[] = {work_group_reduce_add(x),       work_group_reduce_min(x),       work_group_reduce_max((float)x),
               work_group_reduce_min((uint)x), work_group_reduce_max((uint)x), work_group_any(x > 3),
               work_group_all(x > 0),          work_group_broadcast(x, 2)};
  if (get_local_id(0) != 3) return;
  for (int i = 0; i < 8; ++i) out[i] = all[i];
}

// KERNEL: scans --groups=2,2 --set in=3,-1,4,-2 \
//   --expect out=3,0,-2147483648,4,2,3,3,4,6,2,3,4,4,6,4,4
kernel void scans(global const int* in, global int4* out) {
  int x = in[get_local_linear_id()];
  out[get_global_linear_id()] = (int4)(work_group_scan_inclusive_add(x), work_group_scan_exclusive_add(x),
                                       work_group_scan_exclusive_max(x), work_group_broadcast(x, 0, 1));
}

// KERNEL: lanes --groups=8 --set in=1..8 --expect out=10,1,2,0,10,3,2,1,10,6,2,2,10,10,2,3,26,5,6,10,26,11,6,11,26,18,6,12,26,26,6,13
__attribute__((intel_reqd_sub_group_size(4)))
kernel void lanes(global const int* in, global int4* out) {
  int x = in[get_local_id(0)];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = (int4)(sub_group_reduce_add(x), sub_group_scan_inclusive_add(x),
                                sub_group_broadcast(x, 1), 10 * get_sub_group_id() + get_sub_group_local_id());
}

// SIMULATED: sizes --groups=6 --wave=4 --expect out=442,442,442,442,242,242
kernel void sizes(global int* out) {
  out[get_local_id(0)] = 100 * get_sub_group_size() + 10 * get_max_sub_group_size() + get_num_sub_groups();
}

// Lanes that have parted in a loop, with a `continue` and a `return` that none takes, meet again.
// SIMULATED: meeting --groups=4 --wave=4 --set in=1..4 --set seen=0*4 --expect out=56,56,56,56
kernel void meeting(global const int* in, global volatile int* seen, global int* out) {
  int i = get_local_id(0), total = 0;
  for (int round = 0; round < 3; ++round) {
    int sum = 0;
    for (int k = 0; k < in[i]; ++k) {
      if (seen[i] < 0) return;
      if (k == round + 2) continue;
      sum += k + 1;
      ++seen[i];
    }
    total += sub_group_reduce_add(sum + (round == 0 ? 1 : 0)) + (round == 0 ? 2 : 0);
  }
  out[i] = total;
}

#ifdef SIMULATED

// SIMULATED: some_lanes --groups=4 --wave=4 --set in=2,3,5,7 --set out=0*32 \
//   --expect out=0*8,1,14,105,0,3,3,1,0,0,14,105,3,3,3,1,1,0,14,105,8,3,3,1,2
kernel void some_lanes(global const int* in, global int8* out) {
  int x = in[get_local_id(0)];
  if (x == 2) return;
  uint4 ballot = sub_group_ballot(1);
  out[get_local_id(0)] = (int8)(sub_group_elect(), ballot.x, sub_group_non_uniform_reduce_mul(x),
                                sub_group_non_uniform_scan_exclusive_add(x), sub_group_broadcast_first(x),
                                sub_group_ballot_bit_count(ballot), sub_group_non_uniform_reduce_logical_and(x),
                                sub_group_ballot_exclusive_scan(ballot));
}

// SIMULATED: shuffles --groups=4 --wave=4 --set in=2,3,5,7 --set lane=2 \
//   --expect out=7,3,3,5,5,1,3,7,5,2,5,5,5,2,5,2,3,7,7,12,5,4,7,3,2,5,2,12,5,8,20,5
kernel void shuffles(global const uint* in, uint lane, global uint8* out) {
  uint i = get_sub_group_local_id(), x = in[i];
  out[i] = (uint8)(sub_group_shuffle(x, 3 - i), sub_group_shuffle_xor(x, 1), sub_group_rotate(x, 1),
                   sub_group_clustered_reduce_add(x, 2), sub_group_non_uniform_broadcast(x, lane),
                   get_sub_group_eq_mask().x, intel_sub_group_shuffle_down(x, 10 * x, 1),
                   intel_sub_group_shuffle_up(x, x, 1));
}

// SIMULATED: blocks --groups=2 --wave=2 --set data=1..4 --expect data=3,4,1,2
kernel void blocks(global uint* data) {
  intel_sub_group_block_write2(data, intel_sub_group_block_read2(data).yx);
}

#endif
