// The little of OpenCL's C API that running a kernel takes, so that weft builds without its
// headers.

#ifndef PIPELINE_EXECUTE_OPENCL_DEVICE_API_H_
#define PIPELINE_EXECUTE_OPENCL_DEVICE_API_H_

#include <cstddef>
#include <cstdint>

namespace weft::opencl_device::api {

using Handle = void*;  // a platform, device, context, queue, program, kernel, event or memory
using Status = int32_t;

inline constexpr uint64_t kDeviceTypeGpu = 1 << 2, kDeviceTypeAll = 0xFFFFFFFF;
inline constexpr uint32_t kDeviceAddressBits = 0x100D, kDeviceName = 0x102B,
                          kDeviceIlVersion = 0x105B;
inline constexpr uint32_t kProgramBuildLog = 0x1183, kEventStatus = 0x11D3;
inline constexpr uint64_t kMemoryReadWrite = 1 << 0, kMemoryCopyHostPointer = 1 << 5;
inline constexpr uint32_t kRgba = 0x10B5, kDepth = 0x10BD;
inline constexpr uint32_t kSignedInt32 = 0x10D9, kUnsignedInt32 = 0x10DC, kFloat = 0x10DE;
inline constexpr uint32_t kImage2d = 0x10F1, kImage3d = 0x10F2, kImage2dArray = 0x10F3,
                          kImage1d = 0x10F4, kImage1dArray = 0x10F5, kImage1dBuffer = 0x10F6;
inline constexpr uint32_t kClampToEdge = 0x1131, kClamp = 0x1132, kRepeat = 0x1133,
                          kMirroredRepeat = 0x1134;
inline constexpr uint32_t kNearest = 0x1140, kLinear = 0x1141;

struct ImageFormat {
  uint32_t order, type;
};

struct ImageDescription {
  uint32_t type = 0;
  size_t width = 0, height = 0, depth = 0, layers = 0, row_pitch = 0, slice_pitch = 0;
  uint32_t levels = 0, samples = 0;
  Handle buffer = nullptr;
};

template <typename Signature>
struct Function {
  const char* name;
};

// NOLINTBEGIN(readability-identifier-naming): OpenCL's names
#define WEFT_OPENCL(name, ...) inline constexpr Function<__VA_ARGS__> name = {#name}
WEFT_OPENCL(clGetPlatformIDs, Status(uint32_t, Handle*, uint32_t*));
WEFT_OPENCL(clGetDeviceIDs, Status(Handle, uint64_t, uint32_t, Handle*, uint32_t*));
WEFT_OPENCL(clGetDeviceInfo, Status(Handle, uint32_t, size_t, void*, size_t*));
WEFT_OPENCL(clCreateContext, Handle(const void*, uint32_t, const Handle*, void*, void*, Status*));
WEFT_OPENCL(clCreateCommandQueueWithProperties, Handle(Handle, Handle, const void*, Status*));
WEFT_OPENCL(clCreateProgramWithIL, Handle(Handle, const void*, size_t, Status*));
WEFT_OPENCL(clBuildProgram, Status(Handle, uint32_t, const Handle*, const char*, void*, void*));
WEFT_OPENCL(clGetProgramBuildInfo, Status(Handle, Handle, uint32_t, size_t, void*, size_t*));
WEFT_OPENCL(clCreateKernel, Handle(Handle, const char*, Status*));
WEFT_OPENCL(clCreateBuffer, Handle(Handle, uint64_t, size_t, void*, Status*));
WEFT_OPENCL(clCreateImage,
            Handle(Handle, uint64_t, const ImageFormat*, const ImageDescription*, void*, Status*));
WEFT_OPENCL(clCreateSampler, Handle(Handle, uint32_t, uint32_t, uint32_t, Status*));
WEFT_OPENCL(clSetKernelArg, Status(Handle, uint32_t, size_t, const void*));
WEFT_OPENCL(clEnqueueNDRangeKernel, Status(Handle, Handle, uint32_t, const size_t*, const size_t*,
                                           const size_t*, uint32_t, const Handle*, Handle*));
WEFT_OPENCL(clFlush, Status(Handle));
WEFT_OPENCL(clGetEventInfo, Status(Handle, uint32_t, size_t, void*, size_t*));
WEFT_OPENCL(clEnqueueReadBuffer, Status(Handle, Handle, uint32_t, size_t, size_t, void*, uint32_t,
                                        const Handle*, Handle*));
WEFT_OPENCL(clEnqueueReadImage, Status(Handle, Handle, uint32_t, const size_t*, const size_t*,
                                       size_t, size_t, void*, uint32_t, const Handle*, Handle*));
WEFT_OPENCL(clReleaseContext, Status(Handle));
WEFT_OPENCL(clReleaseCommandQueue, Status(Handle));
WEFT_OPENCL(clReleaseProgram, Status(Handle));
WEFT_OPENCL(clReleaseKernel, Status(Handle));
WEFT_OPENCL(clReleaseMemObject, Status(Handle));
WEFT_OPENCL(clReleaseSampler, Status(Handle));
WEFT_OPENCL(clReleaseEvent, Status(Handle));
#undef WEFT_OPENCL
// NOLINTEND(readability-identifier-naming)

}  // namespace weft::opencl_device::api

#endif  // PIPELINE_EXECUTE_OPENCL_DEVICE_API_H_
