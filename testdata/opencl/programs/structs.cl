// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL1.2

typedef struct {
  int step;
  float scale[3];
} Settings;

static __attribute__((noinline)) float spoil(Settings settings, int i) {
  settings.scale[i] *= 100;
  return settings.scale[i] + settings.step;
}

// Each thread, and each call, has its own copy.
// KERNEL: by_value --groups=3 --set settings=1,0.5,2,3 --expect out=51.5,204,306
kernel void by_value(Settings settings, global float* out) {
  int i = get_global_id(0);
  settings.step += i;
  out[i] = spoil(settings, i);
  out[i] += settings.scale[i];
}

typedef struct Node {
  char tag;
  struct Node* next;
  int value;
} Node;

// Pointers in memory have the target's size.
// KERNEL: list --set order=2,0,3,1 --expect out=1302,4
kernel void list(global const int* order, global int* out) {
  Node nodes[4];
  Node* head = 0;
  for (int i = 0; i < 4; ++i) {
    Node* node = nodes + order[i];
    *node = (Node){1, head, order[i]};
    head = node;
  }
  out[0] = out[1] = 0;
  for (; head; head = head->next) {
    out[0] = out[0] * 10 + head->value;
    out[1] += head->tag;
  }
}

// KERNEL: addresses --set data=10..17 --set i=3 --expect out=14,3,0
kernel void addresses(global int* data, int i, global int* out) {
  volatile uintptr_t address = (uintptr_t)(data + i);
  out[0] = *(global int*)(address + sizeof(int));
  out[1] = (global int*)address - data;
  out[2] = address % sizeof(int);
}

typedef struct __attribute__((packed)) {
  uchar kind;
  uint length;
} Header;

// KERNEL: packed --set bytes=0*5,7,1,2,0,0 --expect out=7,513,0x3F80
kernel void packed(global const uchar* bytes, global uint* out) {
  global const Header* header = (global const Header*)bytes + 1;
  out[0] = header->kind;
  out[1] = header->length;
  union {
    float real;
    ushort halves[2];
  } both = {.real = header->kind - 6};
  out[2] = both.halves[bytes[6]];
}

constant int kPrimes[] = {2, 3, 5, 7, 11};
constant char* constant kWords[] = {"zero", "one", "two"};
constant int* constant kMiddle = &kPrimes[2];

// KERNEL: tables --set i=2 --expect out=11,119,3,0,9
kernel void tables(int i, global int* out) {
  out[0] = kMiddle[i];
  out[1] = kWords[i][1];
  out[2] = kMiddle[1 - i];
  int sparse[40] = {0};
  sparse[i * 3] = 9;
  out[3] = sparse[i];
  out[4] = sparse[6];
}

// KERNEL: triples --groups=2 --set v=1..6 --expect v=6,4,2,12,10,8
kernel void triples(global float3* v) { v[get_global_id(0)] = v[get_global_id(0)].zyx * 2; }

typedef struct __attribute__((packed)) {
  char tag;
  long3 wide;
  short last;
} Tight;

// KERNEL: cleared --set i=2 --expect out=0,0,35,0x0707
kernel void cleared(int i, global long* out) {
  Tight all[3] = {0};
  all[i - 1].last = 1;
  out[0] = all[i].last;
  out[1] = all[i].wide.z;
  out[2] = sizeof(Tight);
  out[3] = ((short3)(i, as_short2((char4)(7)))).z;
}

// Nothing may assume that a number is finite, or that a zero has no sign.
// KERNEL: exact --set x=nan,inf,-0.0,7.1 --expect out=nan,nan,0x0,nan,8,1,0x80000000,0x40177777
kernel void exact(global const float* x, global float* out) {
  out[0] = x[0] * 0;
  out[1] = x[1] - x[1];
  out[2] = x[2] + 0;
  out[3] = 0 / x[2];
  out[4] = (x[3] + 1e8f) - 1e8f;
  out[5] = !(x[0] < x[3]);
  out[6] = x[3] * x[2];
  out[7] = x[3] / 3;
}
