// Shrinks an input for as long as it goes wrong in the same way.

#ifndef TOOLS_REDUCE_REDUCE_H_
#define TOOLS_REDUCE_REDUCE_H_

#include <string>

#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"
#include "tools/reduce/trial.h"

namespace weft {

// `output` always holds the smallest case so far. Progress goes to standard error.
llvm::Error Reduce(const CommandLine& command_line, const Test& test, const std::string& output,
                   Workshop& workshop);

}  // namespace weft

#endif  // TOOLS_REDUCE_REDUCE_H_
