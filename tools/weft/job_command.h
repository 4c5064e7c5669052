// What `weft sim` and `weft run` share: from the command line to a job, and on to the verdict.

#ifndef TOOLS_WEFT_JOB_COMMAND_H_
#define TOOLS_WEFT_JOB_COMMAND_H_

#include <optional>
#include <string>
#include <type_traits>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/unit.h"
#include "pipeline/execute/sim/job.h"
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

// Loads or compiles the input, fills its resources, calls `run`, and checks or prints the results.
// `run` adds what went wrong to the unit's diagnostics.
ExitStatus RunJobCommand(llvm::StringRef command, Arguments& arguments,
                         llvm::function_ref<void(Job&, Unit&)> run);

}  // namespace weft

#endif  // TOOLS_WEFT_JOB_COMMAND_H_
