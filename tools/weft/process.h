// What the weft command does once, as a process. A library may do none of it.

#ifndef TOOLS_WEFT_PROCESS_H_
#define TOOLS_WEFT_PROCESS_H_

#include <cstdio>
#include <optional>

#include "pipeline/flags/run_options.h"

namespace weft {

// Lets the main thread's stack grow to kStackSize, and turns the signals that a
// failed write would raise into errors.
void SetUpProcess();

// Flushes the standard streams and ends the process without freeing anything.
[[noreturn]] void ExitProcess(ExitStatus status);

struct Streams {
  std::FILE* in = nullptr;
  std::FILE* out = nullptr;
};

// Makes standard input and output the caller's alone, for a protocol. For all other code, such as a
// script or a program that it starts, there is then no input, and output goes to standard error.
std::optional<Streams> TakeStandardStreams();

}  // namespace weft

#endif  // TOOLS_WEFT_PROCESS_H_
