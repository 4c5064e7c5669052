// An interpreter for SPIR-V in which the lanes of a wave part and meet exactly as
// SPV_KHR_maximal_reconvergence says, and never meet where it leaves that to the driver.

#ifndef PIPELINE_EXECUTE_SIM_SIM_H_
#define PIPELINE_EXECUTE_SIM_SIM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/ir/location.h"

namespace weft::sim {

inline constexpr uint32_t kMaxWave = 128;
inline constexpr uint32_t kDefaultWave = 32;  // for a plain function, 1

struct Settings {
  uint64_t max_steps = 100'000'000;    // instructions, summed over all lanes
  llvm::raw_ostream* trace = nullptr;  // gets a line with the active lanes of each block that runs
};

// Something that the shader did whose result on a device is undefined. The run goes on, and each
// instruction is reported once.
struct Finding {
  enum class Kind : uint8_t {
    kUndefinedValue,
    kOutOfBounds,
    kDivergentBarrier,
    kDivergentDescriptor,
    kUnreachable
  };

  Kind kind;
  std::string message;
  Location location;  // if the module has lines
  Location origin;    // of an undefined value
};

// Fails if the job cannot run or does not finish within the steps.
llvm::Expected<std::vector<Finding>> Run(Job& job, const Settings& settings = {});

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_SIM_H_
