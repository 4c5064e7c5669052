// A module asks of a device only what it uses.
// RUN: compile() { clang -cl-std=CL2.0 -O1 -S -emit-llvm %s -o %t.ll "$@"; }

// RUN: compile --target=spirv64 -DHALVES && weft %t.ll | FileCheck %s --check-prefix=HALVES --implicit-check-not='Float16{{$}}'
// HALVES: Version: 1.4
// HALVES: OpCapability Float16Buffer
// HALVES: OpExecutionMode %halves VecTypeHint 262149
#ifdef HALVES
__attribute__((vec_type_hint(float4))) kernel void halves(global half* p) {
  vstore_half(vload_half(1, p), 0, p);
}
#endif

// RUN: compile --target=spirv64 -DIMAGES && weft %t.ll | FileCheck %s --check-prefix=IMAGES --implicit-check-not=Mipmap --implicit-check-not=ReadWrite
// IMAGES: OpCapability ImageBasic
// IMAGES: OpCapability LiteralSampler
// IMAGES: OpConstantSampler %type_sampler RepeatMirrored 1 Linear
// IMAGES: OpImageSampleExplicitLod {{.*}} Lod|ZeroExtend
// RUN: compile --target=spirv64v1.2 -DIMAGES && weft %t.ll | FileCheck %s --check-prefix=OLD --implicit-check-not=Extend
// OLD: Version: 1.2
#ifdef IMAGES
kernel void images(read_only image2d_t image, global uint4* out) {
  const sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
  *out = read_imageui(image, sampler, (float2)(0.5f));
}
#endif

// RUN: compile --target=spirv64 -DLANE && weft %t.ll | FileCheck %s --check-prefix=RAISED
// RAISED: Version: 1.5
// RUN: compile --target=spirv64v1.4 -DLANE && not weft %t.ll 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: error: OpGroupNonUniformBroadcast needs SPIR-V 1.5: name that version in the triple, or none
#ifdef LANE
kernel void lane(global uint* p, uint lane) { *p = sub_group_non_uniform_broadcast(*p, lane); }
#endif
