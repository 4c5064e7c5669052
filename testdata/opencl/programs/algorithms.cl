// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL1.2

// KERNEL: saxpy --groups=4 --set x=1..4 --set y=10,20,30,40 --set a=0.5 --expect y=10.5,21,31.5,42
kernel void saxpy(global const float* restrict x, global float* restrict y, float a) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

// KERNEL: multiply --groups=2,2 --set a=1..16 --set b=2,0,0,1,0,2,0,0,0,0,2,0,0,0,0,2 \
//   --expect c=2,4,6,9,10,12,14,21,18,20,22,33,26,28,30,45
__attribute__((reqd_work_group_size(2, 2, 1)))
kernel void multiply(global const int* a, global const int* b, global int* c) {
  local int left[2][2], right[2][2];
  size_t x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
  int sum = 0;
  for (size_t tile = 0; tile < get_num_groups(0); ++tile) {
    left[y][x] = a[get_global_id(1) * n + 2 * tile + x];
    right[y][x] = b[(2 * tile + y) * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 2; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[get_global_id(1) * n + get_global_id(0)] = sum;
}

// Each workgroup has its own `scratch`.
// KERNEL: scan --groups=2 --set data=1..8 --set scratch=0*4 --expect data=1,3,6,10,5,11,18,26
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void scan(global int* data, local int* scratch) {
  int i = get_local_id(0);
  scratch[i] = data[get_global_id(0)];
  for (int step = 1; step < 4; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = i >= step ? scratch[i - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[i] += before;
  }
  data[get_global_id(0)] = scratch[i];
}

// KERNEL: bitonic --groups=8 --set keys=5,-1,7,3,9,0,-4,3 --expect keys=-4,-1,0,3,3,5,7,9
kernel void bitonic(global int* keys) {
  uint i = get_local_id(0);
  for (uint run = 2; run <= get_local_size(0); run *= 2) {
    for (uint gap = run / 2; gap != 0; gap /= 2) {
      int mine = keys[i], theirs = keys[i ^ gap];
      barrier(CLK_GLOBAL_MEM_FENCE);
      keys[i] = ((i & run) == 0) == ((i & gap) == 0) ? min(mine, theirs) : max(mine, theirs);
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  }
}

// The check value of CRC-32, for "123456789".
// KERNEL: crc --set text=49..57 --set size=9 --expect out=0xCBF43926
kernel void crc(constant uchar* text, uint size, global uint* out) {
  uint sum = ~0u;
  for (constant uchar* end = text + size; text != end; ++text) {
    sum ^= *text;
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (0xEDB88320 & -(sum & 1));
  }
  *out = ~sum;
}

// KERNEL: reverse --set data=1..5 --set size=5 --expect data=5..1
kernel void reverse(global short* data, int size) {
  for (global short *low = data, *high = data + size - 1; low < high; ++low, --high) {
    short kept = *low;
    *low = *high;
    *high = kept;
  }
}

// KERNEL: places --groups=2,3 --set out=0*12 --expect out=2,3,1,8,2,3,1,0,1,2,4,0
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void places(global uint* out) {
  if (get_global_id(0) != 7 || get_global_id(1) != 2) return;
  for (uint axis = 0; axis < 3; ++axis) out[axis] = get_num_groups(axis);
  out[3] = get_global_size(0);
  out[4] = get_work_dim();
  out[5] = get_local_id(0);
  out[6] = get_local_size(3 + out[2]);
  out[7] = get_global_id(3 + out[2]);
  out[8] = get_group_id(0);
  out[9] = get_group_id(1);
  out[10] = get_local_size(0);
  out[11] = get_global_offset(0);
}
