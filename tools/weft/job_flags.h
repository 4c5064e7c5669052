// The flags of `weft sim`, `weft run` and `weft debug` that are not a compilation's.

#ifndef TOOLS_WEFT_JOB_FLAGS_H_
#define TOOLS_WEFT_JOB_FLAGS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/execute/sim/sim.h"
#include "tools/weft/command.h"

namespace weft {

// Takes out a flag and, if it was there, reads its value into `number`.
template <typename Number>
llvm::Error TakeNumber(Arguments& arguments, llvm::StringRef flag, Number& number) {
  const std::optional<std::string> text = arguments.TakeValue(flag);
  if (!text) return llvm::Error::success();
  bool is_number = false;
  if constexpr (std::is_floating_point_v<Number>) {
    is_number = llvm::to_float(*text, number) && number >= 0;
  } else {
    is_number = llvm::to_integer(*text, number, 10) && number != 0;
  }
  if (is_number) return llvm::Error::success();
  return llvm::createStringError(flag + " takes a positive number, not '" + *text + "'");
}

struct JobFlags {
  std::string function;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::optional<Rectangle> pixels;
  std::vector<uint32_t> waves = {0};  // each is a run
  double tolerance = Job::kDefaultTolerance;
  std::vector<std::string> contents;      // NAME=VALUES or NAME=FILE.png
  std::vector<std::string> expectations;  // likewise
  std::vector<std::string> pictures;      // NAME=FILE.png, to write
  bool shows_variables = false;           // so that source is compiled for a debugger
};

llvm::Expected<JobFlags> TakeJobFlags(Arguments& arguments);

// --max-steps, --no-races and --threads.
llvm::Expected<sim::Settings> TakeSimulatorFlags(Arguments& arguments);

}  // namespace weft

#endif  // TOOLS_WEFT_JOB_FLAGS_H_
