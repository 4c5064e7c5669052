// Runs steps with the debugging aids that RunOptions asks for.

#ifndef PIPELINE_DEBUG_WATCH_H_
#define PIPELINE_DEBUG_WATCH_H_

#include "pipeline/run/runner.h"

namespace weft {

// RunSteps, and also --print-*, --time-passes, --report and reproducers.
ExitStatus RunAndWatch(Unit& unit, const Steps& steps, PassList known, const RunOptions& options,
                       Observers observers = {});

}  // namespace weft

#endif  // PIPELINE_DEBUG_WATCH_H_
