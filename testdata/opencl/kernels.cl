// Clang's IR for plain kernels is valid SPIR-V for both address widths, however it was optimized.
// RUN: clang --target=spirv64 -cl-std=CL1.2 -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: weft -fspv-extension=SPV_KHR_expect_assume %t.ll | FileCheck %s
// RUN: weft -O0 %t.ll | FileCheck %s --check-prefix=PLAIN --implicit-check-not=KHR
// RUN: clang --target=spirv32 -cl-std=CL2.0 -O0 -g -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll | FileCheck %s --check-prefix=NARROW
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O2 -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll -Fo %t.spv

// CHECK: OpMemoryModel Physical64 OpenCL
// CHECK: OpEntryPoint Kernel %energies "energies" %GlobalInvocationId
// CHECK: OpExecutionMode %reduce LocalSize 64 1 1
// CHECK-NOT: Import
// CHECK-LABEL: %energies = OpFunction
// CHECK: OpAssumeTrueKHR
// CHECK: OpExpectKHR
// CHECK: OpExtInst %float {{%.+}} sqrt
// CHECK-LABEL: %blur = OpFunction
// CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_float
// CHECK: s_clamp
// CHECK-LABEL: %reduce = OpFunction
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_272
// CHECK: OpAtomicIAdd

// PLAIN: OpDecorate %heavier LinkageAttributes "heavier" Export
// NARROW: OpMemoryModel Physical32 OpenCL
// NARROW: %GlobalInvocationId = OpVariable %_ptr_Input_v3uint Input

typedef struct {
  float4 position;
  float mass;
  char tags[3];
} Particle;

constant float kWeights[3] = {0.25f, 0.5f, 0.25f};

static float energy(Particle particle) {
  return particle.mass * dot(particle.position, particle.position);
}

Particle heavier(Particle particle, float factor) {
  particle.mass *= factor;
  return particle;
}

kernel void energies(global const Particle* particles, global float* out, float factor) {
  size_t i = get_global_id(0);
  __builtin_assume(factor > 0);
  if (__builtin_expect(particles[i].tags[2] == 0, 1)) {
    out[i] = sqrt(energy(heavier(particles[i], factor)));
  }
}

kernel void blur(global const float* restrict in, global float* restrict out, int count) {
  int i = get_global_id(0);
  float sum = 0;
  for (int k = -1; k <= 1; ++k) sum += kWeights[k + 1] * in[clamp(i + k, 0, count - 1)];
  out[i] = sum;
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void reduce(global const uint* in, global uint* total) {
  local uint partial[64];
  uint lane = get_local_id(0);
  partial[lane] = in[get_global_id(0)];
  for (uint step = get_local_size(0) / 2; step != 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step) partial[lane] += partial[lane + step];
  }
  if (lane == 0) atomic_add(total, partial[0]);
}

kernel void walk(global int* first, uint count, global int8* wide) {
  int seen[6] = {0};
  int start[4] = {3, 1, 4, 1};
  for (global int* p = first; p != first + count; ++p) {
    switch (*p % 3) {
      case 0: continue;
      case 1: seen[*p & 3] += start[count & 3];
      default: seen[5] = max(seen[5], *p);
    }
    if (*p < 0) goto done;
  }
  vstore4(convert_int4(fmin((float4)(seen[0], seen[1], seen[2], seen[5]), 9.0f)), 1, first);
done:
  wide[0].s7531 = wide[1].lo + vload4(0, first);
}
