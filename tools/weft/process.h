// What the weft command does once, as a process. A library may do none of it.

#ifndef TOOLS_WEFT_PROCESS_H_
#define TOOLS_WEFT_PROCESS_H_

#include <string>
#include <vector>

#include "pipeline/flags/run_options.h"

namespace weft {

// Gives the arguments after the program's name.
std::vector<std::string> SetUpProcess(int argc, char** argv);

// Flushes the standard streams and ends the process without freeing anything.
[[noreturn]] void ExitProcess(ExitStatus status);

}  // namespace weft

#endif  // TOOLS_WEFT_PROCESS_H_
