// Survives a crash in one thread's work, in a process that may be someone else's.

#ifndef PIPELINE_SYSTEM_CRASHES_H_
#define PIPELINE_SYSTEM_CRASHES_H_

#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace weft::system {

// Runs `work`, and if it crashes, gives the crash's name. What it was working on is then lost, and
// nothing that it held is released. Calls may nest, and any number of threads may make them.
//
// A crash on any other thread goes to the host's handler, as it would without weft.
std::optional<std::string> CatchCrash(llvm::function_ref<void()> work);

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_CRASHES_H_
