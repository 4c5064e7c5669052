// What only a program may do to its process, and never a library.

#ifndef PIPELINE_SYSTEM_PROCESS_H_
#define PIPELINE_SYSTEM_PROCESS_H_

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace weft::system {

// First of all in main(). Gives the arguments after the program's name, in UTF-8. From then on the
// main thread's stack may grow to kStackSize, the standard streams carry bytes as they are, and a
// failed write is an error and no signal.
std::vector<std::string> StartProcess(int argc, char** argv);

// At once: nothing is flushed or destroyed, whatever other threads are doing.
[[noreturn]] void EndProcess(int status);

struct Streams {
  std::FILE* in = nullptr;
  std::FILE* out = nullptr;
};

// Makes standard input and output the caller's alone, for a protocol. For all other code, such as a
// script or a program that it starts, there is then no input, and output goes to standard error.
std::optional<Streams> TakeStandardStreams();

// Every variable, as NAME=VALUE.
std::vector<std::string> Environment();

// For this process, its libraries and the programs that it starts.
void SetEnvironment(llvm::StringRef name, llvm::StringRef value);

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_PROCESS_H_
