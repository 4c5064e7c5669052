// An interpreter for SPIR-V in which the lanes of a wave part and meet exactly as
// SPV_KHR_maximal_reconvergence says, and never meet where it leaves that to the driver.

#ifndef PIPELINE_EXECUTE_SIM_SIM_H_
#define PIPELINE_EXECUTE_SIM_SIM_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/ir/location.h"

namespace weft::sim {

inline constexpr uint32_t kMaxWave = 128;
inline constexpr uint32_t kDefaultWave = 32;  // for a plain function, 1

struct Settings {
  bool Shows(uint64_t thread) const {
    return threads.empty() || llvm::any_of(threads, [&](const auto& range) {
             return thread >= range.first && thread <= range.second;
           });
  }

  uint64_t max_steps = 100'000'000;  // instructions, summed over all lanes
  bool finds_races = true;
  llvm::raw_ostream* trace = nullptr;  // gets the active lanes and the line of each block that runs
  llvm::raw_ostream* printed = nullptr;  // gets a line for each thread that calls printf
  // The first and last of the threads that those two show; all if empty.
  std::vector<std::pair<uint64_t, uint64_t>> threads;
};

// Something that the shader did whose result on a device is undefined. The run goes on, and each
// instruction is reported once.
struct Finding {
  enum class Kind : uint8_t {
    kUndefinedValue,
    kOutOfBounds,
    kDivergentBarrier,
    kDivergentDescriptor,
    kDataRace,
    kUnreachable,
    kLostRecords
  };

  Kind kind;
  std::string message;
  Location location;  // if the module has lines
  Location origin;    // of an undefined value, or the other access of a race
  std::string note;   // about the origin
  uint64_t thread = 0;
};

// Fails if the job cannot run or does not finish within the steps.
llvm::Expected<std::vector<Finding>> Run(Job& job, const Settings& settings = {});

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_SIM_H_
