// Runs a compute shader on a Vulkan device. The loader is opened only then.

#ifndef PIPELINE_DEVICE_DEVICE_H_
#define PIPELINE_DEVICE_DEVICE_H_

#include <string>

#include "llvm/Support/Error.h"
#include "pipeline/sim/job.h"

namespace weft::device {

struct Settings {
  std::string device;     // a part of its name; by default a GPU if there is one
  double timeout = 10;    // in seconds
  bool validate = false;  // under Khronos's validation layer, whose errors fail the run
};

llvm::Error Run(Job& job, const Settings& settings = {});

}  // namespace weft::device

#endif  // PIPELINE_DEVICE_DEVICE_H_
