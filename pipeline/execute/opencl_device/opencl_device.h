// Runs a kernel on an OpenCL device that takes SPIR-V. The loader is opened only then.

#ifndef PIPELINE_EXECUTE_OPENCL_DEVICE_OPENCL_DEVICE_H_
#define PIPELINE_EXECUTE_OPENCL_DEVICE_OPENCL_DEVICE_H_

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/sim/job.h"

namespace weft::opencl_device {

// `device` is a part of a device's name; by default it is a GPU if there is one. The timeout is in
// seconds. A host cannot reach the program's variables, so the job loses them.
llvm::Error Run(Job& job, llvm::StringRef device, double timeout);

}  // namespace weft::opencl_device

#endif  // PIPELINE_EXECUTE_OPENCL_DEVICE_OPENCL_DEVICE_H_
