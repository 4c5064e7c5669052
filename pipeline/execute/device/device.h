// Runs a compute or pixel shader on a Vulkan device. The loader is opened only then.

#ifndef PIPELINE_EXECUTE_DEVICE_DEVICE_H_
#define PIPELINE_EXECUTE_DEVICE_DEVICE_H_

#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "pipeline/execute/sim/job.h"

namespace weft::device {

struct Settings {
  std::string device;     // a part of its name; by default a GPU if there is one
  double timeout = 10;    // in seconds
  bool validate = false;  // under Khronos's validation layer, whose errors fail the run
  // Each dispatch starts from what the one before left in the buffers.
  unsigned dispatches = 1;
  std::vector<double>* milliseconds = nullptr;  // gets the time of each
};

llvm::Error Run(Job& job, const Settings& settings = {});

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_DEVICE_H_
