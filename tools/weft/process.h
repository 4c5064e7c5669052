// What the weft command does once, as a process. A library may do none of it.

#ifndef TOOLS_WEFT_PROCESS_H_
#define TOOLS_WEFT_PROCESS_H_

#include "pipeline/flags/run_options.h"

namespace weft {

// Lets the main thread's stack grow to kStackSize, and turns the signals that a
// failed write would raise into errors.
void SetUpProcess();

// Flushes the standard streams and ends the process without freeing anything.
[[noreturn]] void ExitProcess(ExitStatus status);

}  // namespace weft

#endif  // TOOLS_WEFT_PROCESS_H_
