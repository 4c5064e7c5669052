// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL2.0

static __attribute__((noinline)) int bump(int* p) { return ++*p; }

// KERNEL: anywhere --set g=10 --expect out=11,21,31,22
kernel void anywhere(global int* g, global int* out) {
  local int l;
  int p = 30;
  l = 20;
  int* all[] = {g, &l, &p};
  for (int i = 0; i < 3; ++i) out[i] = bump(all[i]);
  out[3] = bump(out[0] > 0 ? (int*)&l : (int*)g);
}

#ifdef SIMULATED

static __attribute__((noinline)) int where(int* p) {
  return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
}

// SIMULATED: narrowed --expect out=1,2,4,0,1,2
kernel void narrowed(global int* out) {
  local int l;
  int p;
  out[0] = where(out);
  out[1] = where(&l);
  out[2] = where(&p);
  out[3] = where(0);
  out[4] = get_fence(&l);
  out[5] = get_fence(out);
}

#endif

global int table[4] = {1, 2, 3, 4};
global int* global third = &table[2];
int* global second = &table[1];
global atomic_int visits = ATOMIC_VAR_INIT(100);

// KERNEL: variables --expect out=3,12,2,0
kernel void variables(global int* out) {
  static global int zero;
  out[0] = *third;
  *third *= 4;
  out[1] = table[2];
  out[2] = *second;
  out[3] = zero++;
}

// A variable keeps its value from one workgroup to the next.
// KERNEL: counted --groups=3 --set most=0 --expect most=105
// SIMULATED: counted --groups=3 --set visits=7 --expect visits=13
__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void counted(global int* most) { atomic_max(most, atomic_fetch_add(&visits, 1)); }

// KERNEL: copies --groups=2 --set in=1..16 --set out=0*16 \
//   --expect out=4,0,3,0,2,0,1,0,8,0,7,0,6,0,5,0
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void copies(global const short* in, global short* out) {
  local short tile[4], turned[4];
  size_t group = get_group_id(0), i = get_local_id(0);
  prefetch(in, 8);
  event_t events[2];
  events[0] = async_work_group_copy(tile, in + 4 * group, 2, 0);
  events[1] = async_work_group_copy(tile + 2, in + 4 * group + 2, 2, 0);
  wait_group_events(2, events);
  turned[3 - i] = tile[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t event = async_work_group_strided_copy(out + 8 * group, turned, 4, 2, 0);
  wait_group_events(1, &event);
}

// KERNEL: gather --groups=2 --set in=1..12 --expect out=6,24
kernel void gather(global const float3* in, global float* out) {
  local float3 tile[2];
  event_t event = async_work_group_strided_copy(tile, in, 2, 2, 0);
  wait_group_events(1, &event);
  float3 mine = tile[get_local_id(0)];
  out[get_local_id(0)] = mine.x + mine.y + mine.z;
}

// KERNEL: blocks --set n=5 --expect out=7,12
kernel void blocks(int n, global int* out) {
  int (^add)(int) = ^(int x) { return x + n; };
  int (^triple)(int) = ^(int x) { return 3 * x; };
  out[0] = add(2);
  out[1] = triple(n - 1);
}
