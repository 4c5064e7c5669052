// Survives a crash in one thread's work, in a process that may be someone else's.

#ifndef PIPELINE_DEBUG_CRASHES_H_
#define PIPELINE_DEBUG_CRASHES_H_

#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "pipeline/debug/stack_reserve.h"

namespace weft {

// Runs `work`, and if it crashes, gives the crash's name. What it was working on is then lost, and
// nothing that it held is released. Calls may nest, and any number of threads may make them.
//
// The signals of a crash have weft's handlers only while some call lasts. Meanwhile, a signal on
// any other thread goes to the handler that was there before.
//
// The `reserve` of a thread's outermost call serves the inner ones too.
std::optional<std::string> CatchCrash(llvm::function_ref<void()> work,
                                      StackReserve* reserve = nullptr);

}  // namespace weft

#endif  // PIPELINE_DEBUG_CRASHES_H_
