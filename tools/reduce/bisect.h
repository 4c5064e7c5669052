// Finds the first pass after which a test fails.
//
// A unit in mid-pipeline cannot run. So to try it, it is finished by the reference, the stock
// pipeline at -O0, which has only what legal code needs. A binary search then finds the first pass
// whose output, finished so, is wrong.

#ifndef TOOLS_REDUCE_BISECT_H_
#define TOOLS_REDUCE_BISECT_H_

#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"
#include "tools/reduce/trial.h"

namespace weft {

// Prints the pass and its diff, and the steps of the search to standard error. Fails if no pass is
// to blame.
llvm::Error Bisect(const CommandLine& command_line, const Test& test, Workshop& workshop);

}  // namespace weft

#endif  // TOOLS_REDUCE_BISECT_H_
