// Turns a fault in weft into a reproducer: a saved unit from just before the pass, whose header
// lists the passes that were still to run. It holds no code; a Lua pass is there by name.

#ifndef PIPELINE_DEBUG_FAULTS_H_
#define PIPELINE_DEBUG_FAULTS_H_

#include "pipeline/run/runner.h"

namespace weft {

// RunSteps, surviving a crash. After a fault the unit holds only its input and diagnostics, which
// end with the command that replays it. The file goes where RunOptions::reproducers says.
ExitStatus RunCatchingFaults(Unit& unit, const Steps& steps, PassList known,
                             const RunOptions& options, Observers observers);

}  // namespace weft

#endif  // PIPELINE_DEBUG_FAULTS_H_
