// RUN: %S/check sim %s %t
// CLANG: -cl-std=CL2.0

constant sampler_t kEdge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t kBorder = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t kSmooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t kRepeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t kMirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

static float red(read_only image2d_t image, sampler_t sampler, float x, float y) {
  return read_imagef(image, sampler, (float2)(x, y)).x;
}

// KERNEL: samplers --set image=2x2:1*4,2*4,3*4,4*4 --set given=linear,wrap --expect out=3,0,2.5,1.25,3,4,1.5
// KERNEL: samplers --set image=2x2:1*4,2*4,3*4,4*4 --set given=unnormalized --expect out=_*6,1
kernel void samplers(read_only image2d_t image, sampler_t given, global float* out) {
  out[0] = read_imagef(image, kEdge, (int2)(-3, 5)).x;
  out[1] = read_imagef(image, kBorder, (int2)(2, 0)).x;
  out[2] = red(image, kSmooth, 1, 1);
  out[3] = red(image, kSmooth, 0.75f, 0.5f);
  out[4] = red(image, kRepeat, 1.25f, 0.75f);
  out[5] = red(image, kMirror, 1.25f, 0.75f);
  out[6] = red(image, given, 0, 0.25f);
}

// The two images have one type, and texels of different kinds.
// KERNEL: transpose --groups=2,2 --set in=2x2:1..16 --set scale=1x1:0.5*4 --set out=2x2:0*16 \
//   --expect out=0,-1,-1,-2,-4,-5,-5,-6,-2,-3,-3,-4,-6,-7,-7,-8
kernel void transpose(read_only image2d_t in, read_only image2d_t scale, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 texel = convert_float4(read_imageui(in, at)) * read_imagef(scale, (int2)(0));
  write_imagei(out, at.yx, -convert_int4(texel));
}

// KERNEL: shapes --set line=3:1..12 --set lines=2x2:1..16 --set layers=1x1x3:1..12 --set volume=2x1x2:1..16 \
//   --set buffer=2:-1..-8 --expect out=9,13,9,13,-5
kernel void shapes(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_array_t layers,
                   read_only image3d_t volume, read_only image1d_buffer_t buffer, global int* out) {
  out[0] = read_imagei(line, kEdge, 7).x;
  out[1] = read_imagei(lines, (int2)(1, 1)).x;
  out[2] = read_imagef(layers, kEdge, (float4)(0, 0, 1.7f, 0)).x;
  out[3] = read_imageui(volume, kEdge, (int4)(1, 0, 1, 0)).x;
  out[4] = read_imagei(buffer, 1).x;
}

// KERNEL: queries --set plane=5x3:0 --set layers=2x3x4:0 --set volume=6x7x8:0 --set lines=9x2:0 \
//   --expect out=5,3,5,3,6,7,8,0,2,3,4,8,9,2,1,1
kernel void queries(read_only image2d_t plane, write_only image2d_array_t layers, read_only image3d_t volume,
                    read_only image1d_array_t lines, global int4* out) {
  out[0] = (int4)(get_image_width(plane), get_image_height(plane), get_image_dim(plane));
  out[1] = get_image_dim(volume);
  out[2] = (int4)(get_image_dim(layers), (int)get_image_array_size(layers), get_image_depth(volume));
  out[3] = (int4)(get_image_width(lines), (int)get_image_array_size(lines),
                  get_image_channel_data_type(plane) == CLK_FLOAT, get_image_channel_order(plane) == CLK_RGBA);
}

// KERNEL: in_place --groups=2 --set image=2x1:1..8 --expect image=8,6,4,2,16,14,12,10
kernel void in_place(read_write image2d_t image) {
  int2 at = (int2)(get_global_id(0), 0);
  write_imagef(image, at, read_imagef(image, at).wzyx * 2);
}

// The sampled image is made again in each block that uses it.
// KERNEL: branches --groups=2 --set image=2x1:1*4,2*4 --expect out=1,3
kernel void branches(read_only image2d_t image, global float* out) {
  float sum = read_imagef(image, kEdge, (int2)(0)).x;
  if (get_global_id(0) == 1) sum += read_imagef(image, kEdge, (int2)(1, 0)).x;
  out[get_global_id(0)] = sum;
}

#ifdef SIMULATED
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// SIMULATED: depths --set in=2x1:0.25,0.75 --set out=1x1:0 --set colours=1x1:1..4 --expect out=1.25 --expect colours=4..1
kernel void depths(read_only image2d_depth_t in, write_only image2d_depth_t out, read_write image2d_t colours) {
  write_imagef(out, (int2)(0), read_imagef(in, kSmooth, (float2)(1, 0)) + read_imagef(in, (int2)(1, 0)));
  write_imageh(colours, (int2)(0), read_imageh(colours, (int2)(0)).wzyx);
}

#endif
